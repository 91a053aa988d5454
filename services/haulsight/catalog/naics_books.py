"""Reading the Census Bureau's NAICS workbooks: the code lists and the descriptions."""

import re
from dataclasses import dataclass
from typing import BinaryIO

from haulsight.catalog.sheets import Sheet
from haulsight.errors import BadInputError
from haulsight.freight import naics

MAX_ROWS = 50_000

_HEADING = re.compile(r"(?:\d{4} )?(?:naics )?(?:us )?(code|title|description)")
# The Descriptions workbook marks an industry that three countries agree on with a raised T.
_TRILATERAL = re.compile(r"(?<=[a-z)])T$")


@dataclass(frozen=True)
class Entry:
    code: str
    title: str
    description: str | None
    successors: list[str]  # none for a 2017 group that has no counterpart


def parse_naics(file: BinaryIO, name: str) -> list[Entry]:
    sheet, entries = Sheet(file, name, MAX_ROWS), {}
    for line, row in sheet.rows("code", _field):
        code = naics.spelt(row.get("code", ""))
        successors = naics.successors(code)
        if not re.fullmatch(r"\d{2,6}|\d\d-\d\d", code) or (len(code) == 6 and not successors):
            sheet.fault(line, f"{code!r} is not a NAICS code of 2017 or 2022")
        elif "title" not in row:
            sheet.fault(line, "the title is empty")
        else:
            description = row.get("description", "NULL").replace("\0", "")
            title = _TRILATERAL.sub("", " ".join(row["title"].replace("\0", "").split())).strip()
            entries[code] = Entry(
                code, title, None if description == "NULL" else description, successors
            )
    if not entries:
        raise BadInputError(f"{name}: no codes are listed")
    return list(entries.values())


def _field(heading: str) -> str | None:
    match = _HEADING.fullmatch(heading)
    return match[1] if match else None
