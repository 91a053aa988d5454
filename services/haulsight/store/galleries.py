"""Gallery pictures in the database, with their cached descriptors."""

import hashlib
import io

import numpy as np
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from haulsight.inference.models import MARK_DESCRIBER
from haulsight.inference.runner import Floats, Runner
from haulsight.media.images import decode_image, encode_png
from haulsight.media.pixels import Pixels, shrink
from haulsight.store import chores
from haulsight.store.database import Database
from haulsight.store.tables import GalleryPictureRow, LogoClassRow
from haulsight.vision.logos.descriptors import describe
from haulsight.vision.logos.gallery import Gallery, Likeness

# Ample for today's describer and for a larger one, and small enough to keep in a row.
LONGEST_SIDE = 512
# A picture this like another of its class adds little to the gallery.
NEAR_DUPLICATE = 0.93
# One this like another class's could be taken for it.
RESEMBLING = 0.6


def new_picture(pixels: Pixels, runner: Runner) -> GalleryPictureRow:
    """A described row that belongs to no class yet."""
    pixels = shrink(pixels, LONGEST_SIDE)
    digest = hashlib.sha256(f"{pixels.shape}".encode() + pixels.tobytes()).hexdigest()
    height, width = pixels.shape[:2]
    row = GalleryPictureRow(png=encode_png(pixels), sha256=digest, width=width, height=height)
    row.descriptor, row.descriptor_tag = describe(runner, [pixels]).tobytes(), MARK_DESCRIBER.tag
    return row


def add_picture(
    session: Session, logo_class: LogoClassRow, picture: GalleryPictureRow
) -> GalleryPictureRow:
    """After `begin_catalog_change`. Returns the stored row if the class has this very picture."""
    chores.add(session, "class", [logo_class.name])
    same = select(GalleryPictureRow).filter_by(logo_class_id=logo_class.id, sha256=picture.sha256)
    if stored := session.scalar(same):
        stored.refused = bool(picture.refused)
        return stored
    picture.logo_class_id = logo_class.id
    session.add(picture)
    session.flush()
    return picture


def as_descriptor(stored: bytes | None) -> Floats:
    return np.frombuffer(stored or b"", np.float32)


def described_pictures(
    session: Session, refused: bool = False, latest: int | None = None
) -> list[tuple[int, str, Floats]]:
    """Each described picture's id, class name and descriptor."""
    query = (
        select(GalleryPictureRow.id, LogoClassRow.name, GalleryPictureRow.descriptor)
        .join(LogoClassRow)
        .where(GalleryPictureRow.descriptor_tag == MARK_DESCRIBER.tag)
        .where(GalleryPictureRow.refused == refused)
        .order_by(GalleryPictureRow.id.desc())
        .limit(latest)
    )
    return [
        (picture, name, as_descriptor(stored)) for picture, name, stored in session.execute(query)
    ]


def fill_descriptors(database: Database, runner: Runner) -> None:
    """Describe the pictures that have no descriptor from the current model."""
    stale = (
        select(GalleryPictureRow.id, GalleryPictureRow.png)
        .where(GalleryPictureRow.descriptor_tag.is_distinct_from(MARK_DESCRIBER.tag))
        .limit(MARK_DESCRIBER.max_batch)
    )
    while True:
        with database.read() as session:
            rows = session.execute(stale).all()
        if not rows:
            return
        pictures = [decode_image(io.BytesIO(png), f"gallery picture {id_}") for id_, png in rows]
        descriptors = describe(runner, pictures)
        with database.write() as session:
            for (picture_id, _), descriptor in zip(rows, descriptors, strict=True):
                session.execute(
                    update(GalleryPictureRow)
                    .filter_by(id=picture_id)
                    .values(descriptor=descriptor.tobytes(), descriptor_tag=MARK_DESCRIBER.tag)
                )


def compare(
    database: Database, runner: Runner, class_name: str, picture: GalleryPictureRow
) -> tuple[int | None, list[Likeness]]:
    """The id of a near-duplicate in the picture's own class, and the other classes it resembles."""
    fill_descriptors(database, runner)
    with database.read() as session:
        stored = described_pictures(session)
    own = {str(picture_id): row for picture_id, name, row in stored if name == class_name}
    others = [(name, row) for _, name, row in stored if name != class_name]
    descriptor = as_descriptor(picture.descriptor)
    nearest = Gallery(own.items()).rank(descriptor, 1)
    duplicate = next((int(each.name) for each in nearest if each.score >= NEAR_DUPLICATE), None)
    alike = Gallery(others).rank(descriptor, 5)
    return duplicate, [each for each in alike if each.score >= RESEMBLING]
