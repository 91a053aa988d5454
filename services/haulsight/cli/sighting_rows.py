"""Sightings as rows, for the terminal and for spreadsheets."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from haulsight.catalog.sheets import as_cells
from haulsight.results import FileResult, SightingResult
from haulsight.sheet_rows import COLUMNS, flattened

TABLE_HEADINGS = ("File", "Truck", "Body", "Company", "Confidence", "NAICS", "Commodity")


def table_rows(result: FileResult) -> list[list[object]]:
    rows: list[list[object]] = []
    for number, sighting in enumerate(result.sightings, 1):
        company, commodity = sighting.company, sighting.commodity
        rows.append(
            [
                result.source,
                number if sighting.start_s is None else f"{number}: {_passage(sighting)}",
                sighting.body and sighting.body.type,
                ", ".join(each.name for each in sighting.companies) or "unknown",
                company and f"{company.confidence:.2f}",
                commodity and commodity.naics and f"{commodity.naics} {commodity.naics_title}",
                commodity.sctg_title if commodity and commodity.sctg else "unknown",
            ]
        )
    return rows or [[result.source, "none"]]


@contextmanager
def csv_writer(path: Path) -> Iterator[Callable[[FileResult], None]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    # The byte order mark makes Excel read accents correctly.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["source", "truck", *COLUMNS])

        def write(result: FileResult) -> None:
            for number, sighting in enumerate(result.sightings, 1):
                writer.writerow(as_cells([result.source, number, *flattened(sighting).values()]))

        yield write


def _passage(sighting: SightingResult) -> str:
    return f"{sighting.start_s:.1f}-{sighting.end_s:.1f} s {sighting.direction or ''}"
