"""Evidence as it is stored: what was read as JSON, and a job's pictures as one archive."""

import io
import zipfile
from collections.abc import Sequence
from typing import Any

from haulsight.errors import NotFoundError
from haulsight.media.images import encode_jpeg
from haulsight.media.pixels import shrink
from haulsight.store.media import EVIDENCE, Media
from haulsight.store.tables import SightingRow
from haulsight.vision.sightings import Sighting

MARK_SIDE = 224
TRUCK_QUALITY, MARK_QUALITY = 75, 88


def save_pictures(media: Media, job_id: str, sightings: Sequence[Sighting]) -> None:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for position, sighting in enumerate(sightings):
            archive.writestr(f"{position}/truck.jpg", encode_jpeg(sighting.picture, TRUCK_QUALITY))
            for number, mark in enumerate(sighting.evidence.marks):
                picture = encode_jpeg(shrink(mark.pixels, MARK_SIDE), MARK_QUALITY)
                archive.writestr(f"{position}/mark-{number}.jpg", picture)
    if sightings:
        media.put(job_id, EVIDENCE, buffer)


def evidence_json(sighting: Sighting, position: int) -> dict[str, Any]:
    """`position` is the sighting's place in the list given to `save_pictures`."""
    evidence = sighting.evidence
    return {
        "position": position,
        "lines": [vars(line) for line in evidence.lines],
        "marks": [
            {"box": mark.box, "salience": round(mark.salience, 3)} for mark in evidence.marks
        ],
    }


def picture_names(row: SightingRow) -> list[str]:
    return ["truck.jpg", *(f"mark-{number}.jpg" for number in range(len(row.evidence["marks"])))]


def load_picture(media: Media, row: SightingRow, name: str) -> bytes:
    if name not in picture_names(row):
        raise NotFoundError(f"Sighting {row.id} has no picture {name}")
    with media.open(row.job_id, EVIDENCE) as file, zipfile.ZipFile(file) as archive:
        return archive.read(f"{row.evidence['position']}/{name}")
