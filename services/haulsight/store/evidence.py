"""Evidence as it is stored: what was read as JSON, and a job's pictures as one archive."""

import io
import tempfile
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO, cast

import numpy as np
from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from haulsight.errors import NotFoundError
from haulsight.freight.commodity import Clues
from haulsight.inference.models import MARK_DESCRIBER
from haulsight.inference.runner import Floats
from haulsight.media.images import decode_image, encode_jpeg
from haulsight.media.pixels import Pixels, shrink
from haulsight.results import SightingResult
from haulsight.store.media import EVIDENCE, Media
from haulsight.store.tables import MarkRow, SightingRow
from haulsight.vision.boxes import Box
from haulsight.vision.evidence import Evidence, Mark
from haulsight.vision.handover import glimpses
from haulsight.vision.sightings import Sighting, clues_of
from haulsight.vision.text.reading import Line

TRUCK = "truck.jpg"
MARK_SIDE = 224
TRUCK_QUALITY, MARK_QUALITY = 75, 88
HELD_IN_MEMORY = 2_000_000

# For each mark's picture that has one.
Descriptors = Mapping[str, Floats]


@dataclass(frozen=True)
class Record:
    """A sighting without its pixels, so that a long clip's can all be held until the commit."""

    result: SightingResult
    clues: Clues
    evidence: dict[str, Any]
    descriptors: Descriptors


def save_evidence(media: Media, job_id: str, sightings: Iterable[Sighting]) -> list[Record]:
    with tempfile.SpooledTemporaryFile(HELD_IN_MEMORY) as file:
        with zipfile.ZipFile(file, "w") as archive:
            records = [
                _record(archive, f"{number}/", each) for number, each in enumerate(sightings)
            ]
        if records:
            media.put(job_id, EVIDENCE, cast(BinaryIO, file))
    return records


def mark_picture(view: int, mark: int) -> str:
    return f"mark-{view}-{mark}.jpg"


def picture_names(row: SightingRow) -> list[str]:
    return [TRUCK, *(mark["picture"] for view in row.evidence["views"] for mark in view["marks"])]


def load_picture(media: Media, row: SightingRow, name: str) -> bytes:
    if name not in picture_names(row):
        raise NotFoundError(f"Sighting {row.id} has no picture {name}")
    try:
        with media.open(row.job_id, EVIDENCE) as file, zipfile.ZipFile(file) as archive:
            return archive.read(row.evidence["folder"] + name)
    except (zipfile.BadZipFile, KeyError) as error:
        raise NotFoundError(f"The pictures of sighting {row.id} are damaged") from error


def load_pixels(media: Media, row: SightingRow, name: str) -> Pixels:
    return decode_image(io.BytesIO(load_picture(media, row, name)), name)


def restore_views(media: Media, row: SightingRow, descriptors: Descriptors) -> list[Evidence]:
    return [
        Evidence(
            Box(*view["box"]),
            tuple(
                Line(Box(*line["box"]), line["text"], tuple(line["certainty"]), line["runners_up"])
                for line in view["lines"]
            ),
            tuple(
                Mark(
                    Box(*mark["box"]),
                    mark["salience"],
                    partial(load_pixels, media, row, mark["picture"]),
                    descriptors.get(mark["picture"]),
                )
                for mark in view["marks"]
            ),
        )
        for view in row.evidence["views"]
    ]


def descriptors_in(views: Sequence[Evidence]) -> Descriptors:
    return {
        mark_picture(number, place): mark.descriptor
        for number, view in enumerate(views)
        for place, mark in enumerate(view.marks)
        if mark.descriptor is not None
    }


def pack(descriptor: Floats) -> bytes:
    return descriptor.astype(np.float16).tobytes()


def unpack(stored: bytes) -> Floats:
    return np.frombuffer(stored, np.float16).astype(np.float32)


def load_descriptors(session: Session, sighting_ids: Sequence[int]) -> dict[int, Descriptors]:
    found: dict[int, dict[str, Floats]] = {each: {} for each in sighting_ids}
    query = select(MarkRow).where(MarkRow.sighting_id.in_(sighting_ids))
    for row in session.scalars(query):
        if row.tag == MARK_DESCRIBER.tag:
            found[row.sighting_id][row.picture] = unpack(row.descriptor)
    return dict(found)


def store_descriptors(session: Session, described: Mapping[int, Descriptors]) -> None:
    rows = [
        {"sighting_id": each, "picture": name, "tag": MARK_DESCRIBER.tag, "descriptor": pack(row)}
        for each, descriptors in described.items()
        for name, row in descriptors.items()
    ]
    if rows:
        session.execute(delete(MarkRow).where(MarkRow.sighting_id.in_(described)))
        session.connection().execute(insert(MarkRow), rows)


def _record(archive: zipfile.ZipFile, folder: str, sighting: Sighting) -> Record:
    archive.writestr(folder + TRUCK, encode_jpeg(sighting.picture, TRUCK_QUALITY))
    views: list[dict[str, Any]] = []
    for view in sighting.views:
        marks: list[dict[str, Any]] = []
        for mark in view.marks:
            name, pixels = mark_picture(len(views), len(marks)), shrink(mark.pixels(), MARK_SIDE)
            archive.writestr(folder + name, encode_jpeg(pixels, MARK_QUALITY))
            marks.append({"box": mark.box, "salience": round(mark.salience, 3), "picture": name})
        views.append(
            {"box": view.box, "lines": [vars(line) for line in view.lines], "marks": marks}
        )
    first, last = glimpses(sighting)
    return Record(
        SightingResult.of(sighting),
        clues_of(sighting.companies, sighting.body, sighting.identifiers),
        {"folder": folder, "views": views, "first": first.to_json(), "last": last.to_json()},
        descriptors_in(sighting.views),
    )
