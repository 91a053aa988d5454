"""Class lists as CSV and XLSX files, in and out."""

import csv
import io
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from haulsight.catalog.classes import make_class, name_key, shared_number
from haulsight.catalog.sheets import Sheet, as_cells
from haulsight.errors import BadInputError
from haulsight.freight.companies import LogoClass
from haulsight.media.opening import open_input

MAX_ROWS = 1_100_000

_COLUMNS = {
    "name": ("name", "company", "company name"),
    "aliases": ("aliases", "alias"),
    "naics": ("naics", "naics code", "naics 2022", "naics 2017", "2022 naics", "2017 naics"),
    "role": ("role",),
    "usdot": ("usdot", "usdot number", "dot number", "us dot"),
    "container_prefixes": ("container prefixes", "container prefix"),
}
# What people and spreadsheets put in a cell that has no value.
_BLANKS = ("N/A", "#N/A", "-", "NULL")
_HEADINGS = {heading: field for field, headings in _COLUMNS.items() for heading in headings}


def read_classes(path: Path) -> list[LogoClass]:
    with open_input(path) as file:
        return parse_classes(file, str(path))


def parse_classes(file: BinaryIO, name: str) -> list[LogoClass]:
    """All of the list, or an error that names each bad line."""
    classes: dict[str, tuple[int, LogoClass]] = {}
    sheet = Sheet(file, name, MAX_ROWS)
    for line, cells in sheet.rows("name", _HEADINGS.get):
        row = {field: cell for field, cell in cells.items() if cell.upper() not in _BLANKS}
        try:
            read = make_class(
                cells.get("name", ""),
                row.get("aliases", "").split(";"),
                row.get("naics"),
                row.get("role"),
                row.get("usdot", "").split(";"),
                row.get("container_prefixes", "").replace(",", ";").split(";"),
            )
        except BadInputError as error:
            sheet.fault(line, error)
            continue
        first_line, first = classes.setdefault(name_key(read.name), (line, read))
        if first is not read and replace(read, name=first.name) != first:
            sheet.fault(line, f"{read.name!r} is also on line {first_line}, with other details")
    listed = [logo_class for _, logo_class in classes.values()]
    if clash := shared_number(listed):
        raise BadInputError(f"{name}: {clash}")
    return listed


def write_classes(path: Path, classes: Iterable[LogoClass]) -> None:
    path.write_bytes((as_xlsx if path.suffix.lower() == ".xlsx" else as_csv)(classes))


def as_csv(classes: Iterable[LogoClass]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([list(_COLUMNS), *map(_cells, classes)])
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(classes: Iterable[LogoClass]) -> bytes:
    import openpyxl  # late, as it is slow to import

    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("classes")
    for row in (list(_COLUMNS), *map(_cells, classes)):
        sheet.append(row)
    book.save(content)
    return content.getvalue()


def _cells(each: LogoClass) -> list[object]:
    aliases, usdot, prefixes = map(";".join, (each.aliases, each.usdot, each.container_prefixes))
    return as_cells(
        [each.name, aliases, each.naics, each.role and each.role.value, usdot, prefixes]
    )
