"""CSV files as people save them, and as spreadsheets open them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path

from haulsight.errors import BadInputError, TooLargeError

MAX_BYTES = 100_000_000
# How far down the header may stand, below titles and notes.
HEADER_SEARCH_ROWS = 30
# Tab comes first: it wins for a single column, where commas and semicolons are part of the value.
SEPARATORS = "\t,;|"
_FORMULA = re.compile(r"'*[-=+@\t\r]")


def read_rows(
    path: Path, key: str, headings: Mapping[str, str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each filled row under the header, with its line number.

    `headings` maps every accepted heading, in lower case, to its field. `key` is the one required.
    """
    text = _read_text(path)
    try:
        separator = max(SEPARATORS, key=lambda each: len(_header(text, each, key, headings)[1]))
        position, columns, width = _header(text, separator, key, headings)
        if not columns:
            raise BadInputError(f"{path}: no row has a column headed {key!r}")
        if len(set(columns.values())) < len(columns):
            raise BadInputError(f"{path}, line {position + 1}: two columns have the same meaning")
        for line, cells in islice(_rows(text, separator), position + 1, None):
            if any(cells[width:]):
                raise BadInputError(
                    f"{path}, line {line}: more cells than headings. "
                    f"Put quotes around a value that contains {separator!r}."
                )
            row = {
                field: cells[at] for at, field in columns.items() if at < len(cells) and cells[at]
            }
            if row:
                yield line, row
    except csv.Error as error:
        raise BadInputError(f"{path}: not valid CSV ({error})") from error


def as_cells(values: Iterable[object]) -> list[object]:
    """Values for a CSV row, with text that a spreadsheet would run as a formula kept as text."""
    return [
        f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
        for value in values
    ]


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TooLargeError(f"{path}: over the limit of {MAX_BYTES:,} bytes")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadInputError(f"{path}: not UTF-8 text. Save it as 'CSV UTF-8'.") from error
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from error


def _rows(text: str, separator: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    for cells in reader:
        yield reader.line_num, [_cleaned(cell) for cell in cells]


def _cleaned(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _header(
    text: str, separator: str, key: str, headings: Mapping[str, str]
) -> tuple[int, dict[int, str], int]:
    """The header's position, the field of each known column, and its number of cells."""
    for position, (_, cells) in enumerate(
        islice(_rows(text, separator, strict=False), HEADER_SEARCH_ROWS)
    ):
        names = (" ".join(cell.lower().replace("_", " ").split()) for cell in cells)
        columns = {at: headings[name] for at, name in enumerate(names) if name in headings}
        if key in columns.values():
            return position, columns, len(cells)
    return 0, {}, 0
