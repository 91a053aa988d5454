"""`haulsight scan`."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from haulsight.cli.batch import (
    CatalogOption,
    JsonOption,
    Paths,
    WholeFrameOption,
    files_in,
    start_analysis,
)
from haulsight.cli.scanning import Scanner
from haulsight.cli.sighting_rows import TABLE_HEADINGS, csv_writer, table_rows
from haulsight.cli.terminal import complain, print_table
from haulsight.media.files import ANNOTATED
from haulsight.results import FileResult
from haulsight.settings import Settings


def scan(
    paths: Paths,
    catalog: CatalogOption = None,
    as_json: JsonOption = False,
    whole_frame: WholeFrameOption = False,
    annotate: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write each picture or clip with its boxes here."),
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write one row for each sighting here.")
    ] = None,
) -> None:
    """Find each truck, name its company and infer its commodity."""
    files = files_in(paths)
    if csv and csv.exists() and csv.suffix.lower() not in (".csv", ".txt", ""):
        # `--csv *.jpg`, with the file name forgotten, must not destroy the first photo.
        raise typer.BadParameter(f"{csv} exists and is not a CSV file", param_hint="--csv")
    batch, runner, index = start_analysis(catalog)
    scanner = Scanner(runner, index, Settings().threads, whole_frame, batch.report)
    root = os.path.commonpath(
        [os.path.abspath(path if path.is_dir() else path.parent) for path in paths]
    )

    def scan_file(path: Path) -> FileResult:
        return scanner.scan(
            path, annotate and annotate / f"{os.path.relpath(path, root)}{ANNOTATED}"
        )

    rows = []
    with ExitStack() as stack:
        write_csv = stack.enter_context(csv_writer(csv)) if csv else None
        for result in batch.each(scan_file, files):
            if as_json:
                print(result.model_dump_json(ensure_ascii=True), flush=True)
            if isinstance(result, FileResult):
                if result.warning:
                    complain(result.warning)
                rows += [] if as_json else table_rows(result)
                if write_csv:
                    write_csv(result)
    if rows:
        print_table(TABLE_HEADINGS, rows)
    batch.finish()
