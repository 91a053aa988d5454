"""A job's evidence pictures, kept as one zip archive."""

import io
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, cast

from haulsight.errors import NotFoundError
from haulsight.media.images import decode_image
from haulsight.media.pixels import Pixels
from haulsight.store.media import EVIDENCE, Media
from haulsight.store.tables import SightingRow

TRUCK = "truck.jpg"
HELD_IN_MEMORY = 2_000_000

# A picture's start in the archive, its size and its CRC.
Span = tuple[int, int, int]


@contextmanager
def new_archive(media: Media, job_id: str) -> Iterator[zipfile.ZipFile]:
    """Stored on leaving, unless it is empty."""
    with tempfile.SpooledTemporaryFile(HELD_IN_MEMORY) as file:
        with zipfile.ZipFile(file, "w") as archive:
            yield archive
        if archive.filelist:
            media.put(job_id, EVIDENCE, cast(BinaryIO, file))


def archived(archive: zipfile.ZipFile, name: str, jpeg: bytes) -> Span:
    archive.writestr(name, jpeg)
    return archive.start_dir - len(jpeg), len(jpeg), zlib.crc32(jpeg)


def mark_picture(view: int, mark: int) -> str:
    return f"mark-{view}-{mark}.jpg"


def picture_names(row: SightingRow) -> list[str]:
    return [TRUCK, *(mark["picture"] for view in row.evidence["views"] for mark in view["marks"])]


def load_picture(media: Media, row: SightingRow, name: str) -> bytes:
    """A long clip's archive is large, so it is opened only if no span leads to the picture."""
    if name not in picture_names(row):
        raise NotFoundError(f"Sighting {row.id} has no picture {name}")
    if spans := row.evidence.get("spans"):
        start, size, crc = spans[name]
        if zlib.crc32(jpeg := media.read(row.job_id, EVIDENCE, start, size)) == crc:
            return jpeg
    try:
        with media.open(row.job_id, EVIDENCE) as file, zipfile.ZipFile(file) as archive:
            return archive.read(row.evidence["folder"] + name)
    except (zipfile.BadZipFile, KeyError) as error:
        raise NotFoundError(f"The pictures of sighting {row.id} are damaged") from error


def load_pixels(media: Media, row: SightingRow, name: str) -> Pixels:
    return decode_image(io.BytesIO(load_picture(media, row, name)), name)
