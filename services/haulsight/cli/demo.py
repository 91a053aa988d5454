"""`haulsight demo`."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from haulsight.cli.scan import scan
from haulsight.cli.terminal import tell
from haulsight.demo.scene import write_demo
from haulsight.errors import BadInputError
from haulsight.media.files import ANNOTATED


def demo(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new or empty folder for the demo's files.")
    ] = None,
) -> None:
    """Draw a road with two invented fleets, and analyse it."""
    if out and any(out.glob("*")):
        raise BadInputError(f"{out}: the folder is not empty")
    folder = out or Path(tempfile.mkdtemp(prefix="haulsight-demo-"))
    frame, catalog = write_demo(folder)
    scan([frame], catalog, annotate=folder)
    tell(
        f"\nAnnotated picture: {frame}{ANNOTATED}.jpg\nIts catalog, to copy for your own: {catalog}"
    )
