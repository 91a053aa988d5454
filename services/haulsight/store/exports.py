"""Sightings as CSV, Parquet and COCO, streamed in constant memory."""

import csv
import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from haulsight.catalog.sheets import as_cells
from haulsight.errors import NotFoundError
from haulsight.media.images import decode_image, encode_jpeg
from haulsight.media.pixels import Pixels
from haulsight.sheet_rows import COLUMNS, flattened
from haulsight.store.cameras import scene_of
from haulsight.store.filters import Filters
from haulsight.store.media import UPLOAD
from haulsight.store.pictures import TRUCK, load_pixels
from haulsight.store.rows import fetch_page
from haulsight.store.sightings import as_result
from haulsight.store.site import Site
from haulsight.store.tables import SightingRow
from haulsight.vision.boxes import Box

PAGE = 5000

_STORED: dict[str, type] = {
    "id": int,
    "job_id": str,
    "camera": str,
    "seen_at": datetime,
    "counted": bool,
    "reviewed": bool,
}


class _Pipe(io.RawIOBase):
    """Takes what a library writes to a file, and hands it on in pieces."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        self._chunks.append(bytes(content))
        return len(self._chunks[-1])

    def drain(self) -> bytes:
        content, self._chunks = b"".join(self._chunks), []
        return content


def as_csv(site: Site, filters: Filters, zone: ZoneInfo) -> Iterator[bytes]:
    # The byte order mark makes Excel read accents correctly.
    yield ",".join([*_STORED, *COLUMNS]).encode("utf-8-sig") + b"\r\n"
    for rows in _pages(site, filters):
        text = io.StringIO()
        csv.writer(text).writerows(as_cells(_fields(row, zone).values()) for row in rows)
        yield text.getvalue().encode()


def as_parquet(site: Site, filters: Filters, zone: ZoneInfo) -> Iterator[bytes]:
    import pyarrow as pa  # late, as it is slow to import
    from pyarrow.parquet import ParquetWriter

    kinds = {
        int: pa.int64(),
        float: pa.float64(),
        str: pa.string(),
        bool: pa.bool_(),
        datetime: pa.timestamp("us", zone.key),
    }
    schema, pipe = (
        pa.schema({name: kinds[kind] for name, kind in (_STORED | COLUMNS).items()}),
        _Pipe(),
    )
    with ParquetWriter(pipe, schema) as writer:
        for rows in _pages(site, filters):
            writer.write(pa.Table.from_pylist([_fields(row, zone) for row in rows], schema))
            yield pipe.drain()
    yield pipe.drain()


def as_coco(site: Site, filters: Filters) -> Iterator[bytes]:
    """A zip of labels.json and images/, with a picture of each reviewed truck."""
    pipe, categories = _Pipe(), dict[str, int]()
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    with zipfile.ZipFile(pipe, "w") as archive:
        for row in (row for rows in _pages(site, replace(filters, reviewed=True)) for row in rows):
            named = [logo for logo in row.result["logos"] if logo["name"]]
            shown = _best_picture(site, row)
            # A company whose mark nobody pointed out would be learned as no logo at all.
            if not shown or (row.names and not named):
                continue
            pixels, area = shown
            name, factor = f"images/{row.id}.jpg", pixels.shape[1] / area.width
            archive.writestr(name, encode_jpeg(pixels, 95))
            size = {"width": pixels.shape[1], "height": pixels.shape[0]}
            images.append(
                {"id": row.id, "file_name": name, **size, "body": row.body, "group": row.passage_id}
            )
            for logo in named:
                box = Box(*logo["box"]).shift(-area.x1, -area.y1).scale(factor).clip(Box.of(pixels))
                category = categories.setdefault(logo["name"], len(categories) + 1)
                place = {"bbox": [*box[:2], box.width, box.height], "area": box.area, "iscrowd": 0}
                if box.area:
                    annotations.append(
                        {
                            "id": len(annotations) + 1,
                            "image_id": row.id,
                            "category_id": category,
                            **place,
                        }
                    )
            yield pipe.drain()
        listed = [{"id": number, "name": name} for name, number in categories.items()]
        labels = {"images": images, "annotations": annotations, "categories": listed}
        archive.writestr("labels.json", json.dumps(labels))
    yield pipe.drain()


def _best_picture(site: Site, row: SightingRow) -> tuple[Pixels, Box] | None:
    """With its place in the frame. Only the one truck is shown, as others were not reviewed."""
    truck = Box(*row.result["box"])
    if row.result["start_s"] is None:
        with suppress(NotFoundError), site.media.open(row.job_id, UPLOAD) as file:
            frame = scene_of(row.camera).masked(decode_image(file, row.job_id))
            area = truck.grow(0.06 * truck.width, 0.15 * truck.height).clip(Box.of(frame))
            return area.crop(frame), area
    with suppress(NotFoundError):
        return load_pixels(site.media, row, TRUCK), truck
    return None


def _pages(site: Site, filters: Filters) -> Iterator[Sequence[SightingRow]]:
    """A short transaction for each, so that a slow download holds nothing."""
    cursor: str | None = ""
    while cursor is not None:
        with site.database.read() as session:
            rows, cursor = fetch_page(session, *filters.sightings(), cursor, PAGE)
        yield rows


def _fields(row: SightingRow, zone: ZoneInfo) -> dict[str, object]:
    camera, seen_at = row.camera and row.camera.name, row.seen_at.astimezone(zone)
    stored = row.id, row.job_id, camera, seen_at, row.counted, row.review is not None
    return dict(zip(_STORED, stored, strict=True)) | flattened(as_result(row))
