"""What the commands that work through files share: options, start-up and the thread pool."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from haulsight.catalog.folder import STARTER, index_catalog, read_catalog
from haulsight.cli.terminal import complain, showing_progress, source_name
from haulsight.errors import BadInputError
from haulsight.inference.backends import open_runner
from haulsight.inference.runner import Runner
from haulsight.media.files import find_media
from haulsight.results import FileError
from haulsight.settings import Settings
from haulsight.vision.index import Index

T = TypeVar("T")

Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, or folders of them.")]
CatalogOption = Annotated[
    Path | None,
    typer.Option(
        "--catalog", metavar="DIR", help="A catalog folder to use in place of the starter."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one result a line.")]
WholeFrameOption = Annotated[
    bool, typer.Option("--whole-frame", help="Look for no truck: the frame is one sighting.")
]


def files_in(paths: Sequence[Path], with_clips: bool = True) -> list[Path]:
    files = find_media(paths, with_clips)
    if not files:
        raise BadInputError(
            f"{', '.join(map(str, paths))}: no images{' or clips' * with_clips} found"
        )
    return files


class Batch:
    """Works through files side by side. A bad file is reported, and the rest go on."""

    def __init__(self, label: str, threads: int) -> None:
        self._label, self._threads = label, threads
        self._failed = False
        self._shares: dict[Path, float] = {}

    def report(self, path: Path, share: float) -> None:
        """How far a long file has got."""
        self._shares[path] = share

    def each(self, work: Callable[[Path], T], files: Sequence[Path]) -> Iterator[T | FileError]:
        """One result for each file, in order."""
        done = 0
        with showing_progress(
            self._label, len(files), lambda: done + sum(self._shares.copy().values())
        ):
            for path, result in zip(files, self._in_order(work, files), strict=True):
                self._shares.pop(path, None)
                done += 1
                if isinstance(result, FileError):
                    self._failed = True
                    complain(result.error)
                yield result

    def finish(self) -> None:
        if self._failed:
            raise typer.Exit(1)

    def _in_order(
        self, work: Callable[[Path], T], files: Sequence[Path]
    ) -> Iterator[T | FileError]:
        def attempt(path: Path) -> T | FileError:
            try:
                return work(path)
            except BadInputError as error:
                return FileError(source=source_name(path), error=source_name(str(error)))

        pool = ThreadPoolExecutor(self._threads)
        # A short queue keeps every thread fed past one slow file without holding all the results.
        pending: deque[Future[T | FileError]] = deque()
        try:
            for path in files:
                pending.append(pool.submit(attempt, path))
                if len(pending) > 8 * self._threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def start_analysis(catalog: Path | None) -> tuple[Batch, Runner, Index]:
    settings = Settings()
    runner = open_runner(settings)
    index = index_catalog(read_catalog(catalog or STARTER), runner, settings)
    return Batch("Analysing", settings.frames_at_once), runner, index
