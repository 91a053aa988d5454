"""Evidence as it is stored: what was read as JSON, and the descriptors of its marks."""

import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from haulsight.freight.commodity import Clues
from haulsight.inference.models import MARK_DESCRIBER
from haulsight.inference.runner import Floats
from haulsight.media.images import encode_jpeg
from haulsight.media.pixels import shrink
from haulsight.results import SightingResult
from haulsight.store.media import Media
from haulsight.store.pictures import TRUCK, archived, load_pixels, mark_picture, new_archive
from haulsight.store.tables import MarkRow, SightingRow
from haulsight.vision.boxes import Box
from haulsight.vision.evidence import Evidence, Mark
from haulsight.vision.handover import glimpses
from haulsight.vision.sightings import Sighting, clues_of
from haulsight.vision.text.reading import Line

MARK_SIDE = 224
TRUCK_QUALITY, MARK_QUALITY = 75, 88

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
    with new_archive(media, job_id) as archive:
        return [_record(archive, f"{number}/", each) for number, each in enumerate(sightings)]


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
    spans = {TRUCK: archived(archive, folder + TRUCK, encode_jpeg(sighting.picture, TRUCK_QUALITY))}
    views: list[dict[str, Any]] = []
    for view in sighting.views:
        marks: list[dict[str, Any]] = []
        for mark in view.marks:
            name, pixels = mark_picture(len(views), len(marks)), shrink(mark.pixels(), MARK_SIDE)
            spans[name] = archived(archive, folder + name, encode_jpeg(pixels, MARK_QUALITY))
            marks.append({"box": mark.box, "salience": round(mark.salience, 3), "picture": name})
        views.append(
            {"box": view.box, "lines": [vars(line) for line in view.lines], "marks": marks}
        )
    first, last = (each.to_json() for each in glimpses(sighting))
    return Record(
        SightingResult.of(sighting),
        clues_of(sighting.companies, sighting.body, sighting.identifiers),
        {"folder": folder, "spans": spans, "views": views, "first": first, "last": last},
        descriptors_in(sighting.views),
    )
