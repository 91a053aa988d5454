"""Sightings as rows, for the terminal and for spreadsheets."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from haulsight.catalog.sheets import as_cells
from haulsight.results import FileResult, SightingResult

TABLE_HEADINGS = ("File", "Truck", "Company", "Confidence", "NAICS", "Commodity")
CSV_HEADINGS = (
    *("source", "truck", "x1", "y1", "x2", "y2", "score", "start_s", "end_s", "direction", "body"),
    *("company", "confidence", "role", "other_companies"),
    *("naics", "naics_title", "sctg", "sctg_title", "basis", "text"),
)


def table_rows(result: FileResult) -> list[list[object]]:
    rows: list[list[object]] = []
    for number, sighting in enumerate(result.sightings, 1):
        company, commodity = sighting.company, sighting.commodity
        rows.append(
            [
                result.source,
                number if sighting.start_s is None else f"{number}: {_passage(sighting)}",
                ", ".join(each.name for each in sighting.companies) or "unknown",
                company and f"{company.confidence:.2f}",
                commodity and f"{commodity.naics} {commodity.naics_title}",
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
        writer.writerow(CSV_HEADINGS)

        def write(result: FileResult) -> None:
            for number, sighting in enumerate(result.sightings, 1):
                fields = {"source": result.source, "truck": number, **_fields(sighting)}
                writer.writerow(as_cells(map(fields.get, CSV_HEADINGS)))

        yield write


def _passage(sighting: SightingResult) -> str:
    return f"{sighting.start_s:.1f}-{sighting.end_s:.1f} s {sighting.direction or ''}"


def _fields(sighting: SightingResult) -> dict[str, object]:
    return {
        **dict(zip(("x1", "y1", "x2", "y2"), sighting.box, strict=True)),
        **dict(sighting),
        **dict(sighting.company or {}),
        **(vars(sighting.commodity) if sighting.commodity else {}),
        "body": sighting.body and sighting.body.type,
        "company": sighting.company and sighting.company.name,
        "other_companies": "; ".join(company.name for company in sighting.companies[1:]),
        "text": "; ".join(logo.text for logo in sighting.logos if logo.text),
    }
