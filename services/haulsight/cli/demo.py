"""`haulsight demo`."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from haulsight.cli.scan import scan
from haulsight.cli.serve import listen, run_service
from haulsight.cli.terminal import tell
from haulsight.demo.scene import write_demo
from haulsight.errors import BadInputError
from haulsight.media.files import ANNOTATED
from haulsight.settings import Settings


def demo(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new or empty folder for the demo's files.")
    ] = None,
    serve: Annotated[
        bool, typer.Option("--serve", help="Open the dashboard on a week of generated traffic.")
    ] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="For --serve.")] = 8000,
) -> None:
    """Draw a road with two invented fleets, and analyse it."""
    if out and any(out.glob("*")):
        raise BadInputError(f"{out}: the folder is not empty")
    folder = out or Path(tempfile.mkdtemp(prefix="haulsight-demo-"))
    if serve:
        _serve(folder, port)
        return
    frame, catalog = write_demo(folder)
    scan([frame], catalog, annotate=folder)
    tell(
        f"\nAnnotated picture: {frame}{ANNOTATED}.jpg\nIts catalog, to copy for your own: {catalog}"
    )


def _serve(folder: Path, port: int) -> None:
    from haulsight.demo.traffic import generate_traffic
    from haulsight.store.site import open_site

    listener = listen("127.0.0.1", port)
    # Whatever the shell points at, generated traffic never reaches a real database or store.
    site = open_site(Settings(data_dir=folder, database_url=None, broker_url=None, media_url=None))
    generate_traffic(site)
    tell(f"The demo keeps its data in {folder}. Open http://127.0.0.1:{listener.getsockname()[1]}")
    run_service(listener, site, demo=True)
