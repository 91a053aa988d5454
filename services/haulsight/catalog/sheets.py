"""CSV and XLSX files as people save them, read as a stream."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import BinaryIO

from haulsight.errors import BadInputError, TooLargeError

# How far down the header may stand, below titles and notes.
HEADER_SEARCH_ROWS = 30
# Tab comes first: it wins for a single column, where commas and semicolons are part of the value.
SEPARATORS = "\t,;|"
MAX_UNPACKED_BYTES = 200_000_000
MAX_LINE_LENGTH = 1_000_000
MAX_COLUMNS = 500
MOST_ERRORS = 20

Rows = Iterator[tuple[int, Sequence[str]]]
# From a heading, in lower case and with single spaces, to its field.
Headings = Callable[[str], str | None]

_SCIENTIFIC = re.compile(r"(\d)[.,](\d+)E\+(\d\d)")
_FORMULA = re.compile(r"'*[-=+@\t\r]")


@dataclass
class Sheet:
    """A table in a user's file. Faults in its rows are gathered, and raised together."""

    file: BinaryIO
    name: str
    max_rows: int
    columns: dict[int, str] = field(default_factory=dict)
    _errors: list[str] = field(default_factory=list)

    def rows(self, key: str, headings: Headings) -> Iterator[tuple[int, dict[str, str]]]:
        """Each filled row under the header, with its line number. `key` is the field required."""
        try:
            yield from self._rows(key, headings)
        except UnicodeDecodeError as error:
            raise BadInputError(
                f"{self.name}: not UTF-8 text. Save it as 'CSV UTF-8' or as XLSX."
            ) from error
        except csv.Error as error:
            raise BadInputError(f"{self.name}: not valid CSV ({error})") from error
        self._raise_errors()

    def fault(self, line: int, cause: object) -> None:
        self._errors.append(f"{self.name}, line {line}: {cause}")
        if len(self._errors) >= MOST_ERRORS:
            self._errors.append("The rest of the file was not checked.")
            self._raise_errors()

    def _raise_errors(self) -> None:
        if self._errors:
            raise BadInputError("\n".join(self._errors))

    def _rows(self, key: str, headings: Headings) -> Iterator[tuple[int, dict[str, str]]]:
        with self._readings() as readings:
            headers = [(_header(read(False), key, headings), read) for read in readings]
            (position, self.columns, width), read = max(headers, key=lambda each: len(each[0][1]))
            if not self.columns:
                raise BadInputError(f"{self.name}: no row has a column headed {key!r}")
            if len(set(self.columns.values())) < len(self.columns):
                raise BadInputError(
                    f"{self.name}, line {position + 1}: two columns have the same meaning"
                )
            columns = list(self.columns.items())
            for line, cells in islice(read(True), position + 1, None):
                if line > self.max_rows:
                    raise TooLargeError(f"{self.name}: over the limit of {self.max_rows:,} rows")
                if any(map(str.strip, cells[width:])):
                    self.fault(line, "more cells than headings. Quote a value with a separator.")
                    continue
                size = len(cells)
                filled = (
                    (name, _cleaned(cells[at])) for at, name in columns if at < size and cells[at]
                )
                row = {name: cell for name, cell in filled if cell}
                # Files that were joined end to end repeat their header.
                repeated = len(columns) > 1 and all(
                    _field(row.get(name, ""), headings) == name for _, name in columns
                )
                if row and not repeated:
                    yield line, row

    @contextmanager
    def _readings(self) -> Iterator[list[Callable[[bool], Rows]]]:
        """The ways to cut the file into cells: by each separator, or each sheet of a workbook."""
        self.file.seek(0)
        if self.file.read(4) == b"PK\x03\x04":
            with self._worksheets() as worksheets:
                yield worksheets
            return
        text = io.TextIOWrapper(self.file, encoding="utf-8-sig")
        try:
            yield [partial(_text_rows, text, separator) for separator in SEPARATORS]
        finally:
            text.detach()

    @contextmanager
    def _worksheets(self) -> Iterator[list[Callable[[bool], Rows]]]:
        import openpyxl  # late, as it is slow to import
        from openpyxl.worksheet._read_only import ReadOnlyWorksheet

        def read(sheet: ReadOnlyWorksheet, _strict: bool) -> Rows:
            sheet.reset_dimensions()  # some programs write a wrong size
            for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
                yield line, ["" if each is None else str(each) for each in values[:MAX_COLUMNS]]

        try:
            with zipfile.ZipFile(self.file) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise TooLargeError(
                        f"{self.name}: it unpacks to more than {MAX_UNPACKED_BYTES:,} bytes"
                    )
            with closing(openpyxl.load_workbook(self.file, read_only=True, data_only=True)) as book:
                yield [partial(read, sheet) for sheet in book.worksheets]
        except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, TypeError, OSError) as error:
            raise BadInputError(f"{self.name}: not a readable XLSX workbook ({error})") from error


def as_cells(values: Iterable[object]) -> list[object]:
    """Values for a CSV row, with text that a spreadsheet would run as a formula kept as text."""
    return [
        f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
        for value in values
    ]


def _text_rows(text: io.TextIOWrapper, separator: str, strict: bool) -> Rows:
    def lines() -> Iterator[str]:
        while line := text.readline(MAX_LINE_LENGTH):
            if len(line) == MAX_LINE_LENGTH:
                raise csv.Error(f"a line is over the limit of {MAX_LINE_LENGTH:,} characters")
            yield line

    text.seek(0)
    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=strict)
    return ((reader.line_num, cells) for cells in reader)


def _cleaned(cell: str) -> str:
    cell = cell.strip()
    # A spreadsheet's scientific format, unless it has rounded digits away.
    if (
        "E+" in cell
        and (number := _SCIENTIFIC.fullmatch(cell))
        and len(number[2]) == int(number[3])
    ):
        return number[1] + number[2]
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _field(cell: str, headings: Headings) -> str | None:
    return headings(" ".join(cell.lower().replace("_", " ").split()))


def _header(rows: Rows, key: str, headings: Headings) -> tuple[int, dict[int, str], int]:
    """The header's position, the field of each known column, and its number of cells."""
    best: tuple[int, dict[int, str], int] = 0, {}, 0
    for position, (_, cells) in enumerate(islice(rows, HEADER_SEARCH_ROWS)):
        columns = {at: name for at, cell in enumerate(cells) if (name := _field(cell, headings))}
        # A title such as "Company" is not the header if a fuller one follows.
        if key in columns.values() and len(columns) > len(best[1]):
            best = position, columns, len(cells)
    return best
