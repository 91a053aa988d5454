"""Writing for people. Names come from files and off trucks, so none is read as markup."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from rich import box
from rich.console import Console
from rich.live import Live
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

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


@contextmanager
def showing_progress(label: str, total: int, done: Callable[[], float]) -> Iterator[None]:
    """A bar on stderr, if that is a terminal. `done` is asked each time it is drawn."""
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    progress = Progress(*columns, console=stderr)
    task = progress.add_task(label, total=total)

    def bar() -> Progress:
        progress.update(task, completed=done())
        return progress

    live = Live(
        console=stderr, get_renderable=bar, transient=True, redirect_stdout=sys.stdout.isatty()
    )
    with live if stderr.is_terminal else nullcontext():
        yield
