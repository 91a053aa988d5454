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
from haulsight.cli.sighting_rows import TABLE_HEADINGS, csv_writer, table_rows
from haulsight.cli.terminal import print_table, source_name
from haulsight.media.files import ANNOTATED
from haulsight.media.images import encode_jpeg, read_image
from haulsight.results import FileResult, SightingResult
from haulsight.vision import annotation
from haulsight.vision.frames import analyse_frame, analyse_whole_frame


def scan(
    paths: Paths,
    catalog: CatalogOption = None,
    as_json: JsonOption = False,
    whole_frame: WholeFrameOption = False,
    annotate: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each picture with its boxes here.")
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
    analyse = analyse_whole_frame if whole_frame else analyse_frame
    root = os.path.commonpath(
        [os.path.abspath(path if path.is_dir() else path.parent) for path in paths]
    )

    def scan_file(path: Path) -> FileResult:
        frame = read_image(path)
        sightings = analyse(runner, index, frame)
        if annotate:
            target = annotate / f"{os.path.relpath(path, root)}{ANNOTATED}.jpg"
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(encode_jpeg(annotation.annotate(frame, sightings)))
        return FileResult(
            source=source_name(path),
            kind="frame",
            width=frame.shape[1],
            height=frame.shape[0],
            sightings=[SightingResult.of(sighting) for sighting in sightings],
        )

    rows = []
    with ExitStack() as stack:
        write_csv = stack.enter_context(csv_writer(csv)) if csv else None
        for result in batch.each(scan_file, files):
            if as_json:
                print(result.model_dump_json(ensure_ascii=True), flush=True)
            if isinstance(result, FileResult):
                rows += [] if as_json else table_rows(result)
                if write_csv:
                    write_csv(result)
    if rows:
        print_table(TABLE_HEADINGS, rows)
    batch.finish()
