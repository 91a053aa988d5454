"""Reading the FMCSA's two census layouts. Only names, kind of operation and cargo are taken."""

from collections.abc import Iterator
from typing import BinaryIO

from haulsight.catalog.classes import MAX_NAME_LENGTH
from haulsight.catalog.sheets import Sheet
from haulsight.errors import BadInputError
from haulsight.freight.companies import Role
from haulsight.freight.identifiers import parse_usdot

MAX_ROWS = 20_000_000

_FOR_HIRE, _PRIVATE = (
    ("authorized for hire", "exempt for hire"),
    ("private property", "private only"),
)
_FIELDS = {"dot number", "legal name", "dba name", "classdef", *_FOR_HIRE, *_PRIVATE}
_YES = frozenset(("X", "Y", "YES", "TRUE", "T", "1"))


def parse_census(file: BinaryIO, name: str) -> Iterator[tuple[int, str, Role | None, str | None]]:
    """Each carrier's number, name, role and kinds of cargo, which only one layout has. Faults are
    raised at the end at the latest, so nothing may be used before then."""
    sheet, kinds = Sheet(file, name, MAX_ROWS), None
    for line, row in sheet.rows("dot number", _field):
        if kinds is None:
            if "legal name" not in sheet.columns.values():
                raise BadInputError(f"{name}: no column is headed 'LEGAL_NAME'")
            kinds = {field for field in sheet.columns.values() if field.startswith("crgo ")}
        try:
            number = row.get("dot number", "")
            usdot = int(number if number.isdecimal() and len(number) < 9 else parse_usdot(number))
        except BadInputError as error:
            sheet.fault(line, error)
            continue
        cargo = [each[5:] for each in row if each in kinds and row[each].upper() in _YES]
        if called := _printable(row.get("dba name") or row.get("legal name") or ""):
            yield usdot, called, _role(row), " ".join(sorted(cargo)) if kinds else None


def _field(heading: str) -> str | None:
    cargo = heading.startswith("crgo ") and not heading.endswith("desc")
    return heading if cargo or heading in _FIELDS else None


def _printable(text: str) -> str:
    name = " ".join(text.split())[:MAX_NAME_LENGTH]
    return name if name.isprintable() else "".join(filter(str.isprintable, name))


def _role(row: dict[str, str]) -> Role | None:
    classes = row.get("classdef", "").lower()
    for role, kinds in ((Role.CARRIER, _FOR_HIRE), (Role.SHIPPER, _PRIVATE)):
        if any(kind in classes or row.get(kind, "").upper() in _YES for kind in kinds):
            return role
    return None
