"""Evidence as it is stored: what was read as JSON, and a job's pictures as one archive."""

import tempfile
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, BinaryIO, cast

from haulsight.errors import NotFoundError
from haulsight.media.images import encode_jpeg
from haulsight.media.pixels import shrink
from haulsight.results import SightingResult
from haulsight.store.media import EVIDENCE, Media
from haulsight.store.tables import SightingRow
from haulsight.vision.handover import glimpses
from haulsight.vision.sightings import Sighting

MARK_SIDE = 224
TRUCK_QUALITY, MARK_QUALITY = 75, 88
HELD_IN_MEMORY = 2_000_000


@dataclass(frozen=True)
class Record:
    """A sighting without its pixels, so that a long clip's can all be held until the commit."""

    result: SightingResult
    evidence: dict[str, Any]


def save_evidence(media: Media, job_id: str, sightings: Iterable[Sighting]) -> list[Record]:
    with tempfile.SpooledTemporaryFile(HELD_IN_MEMORY) as file:
        with zipfile.ZipFile(file, "w") as archive:
            records = [
                _record(archive, f"{number}/", each) for number, each in enumerate(sightings)
            ]
        if records:
            media.put(job_id, EVIDENCE, cast(BinaryIO, file))
    return records


def picture_names(row: SightingRow) -> list[str]:
    return [
        "truck.jpg",
        *(mark["picture"] for view in row.evidence["views"] for mark in view["marks"]),
    ]


def load_picture(media: Media, row: SightingRow, name: str) -> bytes:
    if name not in picture_names(row):
        raise NotFoundError(f"Sighting {row.id} has no picture {name}")
    with media.open(row.job_id, EVIDENCE) as file, zipfile.ZipFile(file) as archive:
        return archive.read(row.evidence["folder"] + name)


def _record(archive: zipfile.ZipFile, folder: str, sighting: Sighting) -> Record:
    archive.writestr(f"{folder}truck.jpg", encode_jpeg(sighting.picture, TRUCK_QUALITY))
    views: list[dict[str, Any]] = []
    for view in sighting.views:
        marks: list[dict[str, Any]] = []
        for mark in view.marks:
            name = f"mark-{len(views)}-{len(marks)}.jpg"
            archive.writestr(
                folder + name, encode_jpeg(shrink(mark.pixels, MARK_SIDE), MARK_QUALITY)
            )
            marks.append({"box": mark.box, "salience": round(mark.salience, 3), "picture": name})
        views.append(
            {"box": view.box, "lines": [vars(line) for line in view.lines], "marks": marks}
        )
    first, last = glimpses(sighting)
    evidence = {"folder": folder, "views": views, "first": first.to_json(), "last": last.to_json()}
    return Record(SightingResult.of(sighting), evidence)
