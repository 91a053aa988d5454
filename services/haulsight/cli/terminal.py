"""Writing for people. Names come from files and off trucks, so none is read as markup."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

T = TypeVar("T")

stderr = Console(stderr=True)

# A table that goes to a file or a pipe is not wrapped.
UNWRAPPED_WIDTH = 1000


def printable(text: str) -> str:
    return "".join(each if each.isprintable() or each == "\n" else "\ufffd" for each in text)


def source_name(path: Path | str) -> str:
    """A path as valid Unicode, whatever bytes the file system holds."""
    return os.fsencode(path).decode(errors="replace")


def tell(message: str) -> None:
    stderr.print(Text(printable(message)), soft_wrap=True)


def complain(message: str) -> None:
    stderr.print(Text(printable(message), style="red"), soft_wrap=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else UNWRAPPED_WIDTH).print(table)


def with_progress(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """Show a bar on stderr, if that is a terminal."""
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=stderr,
        transient=True,
        disable=not stderr.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
    ) as progress:
        yield from progress.track(items, total=total, description=label)
