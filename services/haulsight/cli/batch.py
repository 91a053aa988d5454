"""What the commands that work through files share: options, start-up and the thread pool."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, TypeVar

import cv2
import typer

from haulsight.catalog.folder import STARTER, index_catalog, read_catalog
from haulsight.cli.terminal import complain, source_name, with_progress
from haulsight.errors import BadInputError
from haulsight.inference.backends import open_runner
from haulsight.media.files import find_media
from haulsight.results import FileError
from haulsight.settings import Settings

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


def files_in(paths: Sequence[Path]) -> list[Path]:
    files = find_media(paths)
    if not files:
        raise BadInputError(f"{', '.join(map(str, paths))}: no images found")
    return files


class Batch:
    def __init__(self, catalog: Path | None) -> None:
        self._settings = Settings()
        self._failed = False
        self.runner = open_runner(self._settings)
        self.index = index_catalog(read_catalog(catalog or STARTER), self.runner, self._settings)

    def each(self, work: Callable[[Path], T], files: Sequence[Path]) -> Iterator[T | FileError]:
        """One result for each file, in order. A bad file is reported and the rest go on."""
        for result in with_progress(self._in_order(work, files), len(files), "Analysing"):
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

        cv2.setNumThreads(1)  # the cores are already shared out by file
        pool = ThreadPoolExecutor(self._settings.threads)
        # A short queue keeps every thread fed past one slow file without holding all the results.
        pending: deque[Future[T | FileError]] = deque()
        try:
            for path in files:
                pending.append(pool.submit(attempt, path))
                if len(pending) > 8 * self._settings.threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
