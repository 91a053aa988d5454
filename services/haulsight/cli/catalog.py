"""`haulsight catalog`."""

from pathlib import Path
from typing import Annotated

import typer

from haulsight.catalog.folder import read_catalog
from haulsight.cli.batch import Batch
from haulsight.cli.terminal import showing_progress, tell
from haulsight.inference.backends import open_runner
from haulsight.media.images import read_image
from haulsight.media.opening import open_input
from haulsight.results import FileError
from haulsight.settings import Settings

app = typer.Typer(
    no_args_is_help=True, help="Catalogs and reference files, in and out of the database."
)

DryRun = Annotated[bool, typer.Option("--dry-run", help="Check and report, but change nothing.")]


@app.command("import")
def import_(
    source: Annotated[Path, typer.Argument(help="A catalog folder, or a CSV or XLSX class list.")],
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Also delete every class that the source does not list."),
    ] = False,
    dry_run: DryRun = False,
) -> None:
    """Add or update classes by name, with their pictures. All or nothing."""
    from haulsight.store.audit import COMMAND_LINE
    from haulsight.store.galleries import new_picture
    from haulsight.store.site import open_database
    from haulsight.store.transfer import import_catalog

    catalog, settings = read_catalog(source), Settings()
    database, runner = open_database(settings), open_runner(settings)
    batch = Batch("Describing", settings.threads)
    made = batch.each(
        lambda path: new_picture(read_image(path), runner), [path for _, path in catalog.pictures]
    )
    pictures = [picture for picture in made if not isinstance(picture, FileError)]
    batch.finish()
    changes = import_catalog(
        database, COMMAND_LINE, str(source), catalog, pictures, replace, dry_run
    )
    counts = ", ".join(f"{count:,} {what}" for what, count in vars(changes).items())
    _report(f"{len(catalog.classes):,} classes ({counts}) and {len(pictures):,} pictures", dry_run)


@app.command()
def import_naics(workbook: Path, dry_run: DryRun = False) -> None:
    """Import a Census Bureau NAICS workbook of 2017 or 2022, as downloaded."""
    from haulsight.catalog.naics_books import parse_naics
    from haulsight.store import transfer
    from haulsight.store.audit import COMMAND_LINE
    from haulsight.store.site import open_database

    with open_input(workbook) as file:
        entries = parse_naics(file, str(workbook))
    changes = transfer.import_naics(open_database(Settings()), COMMAND_LINE, entries, dry_run)
    for code, now in changes.split.items():
        print(f"{code} was split in 2022 into {', '.join(now)}")
    counts = (
        f"{changes.current:,} current, {len(changes.carried)} carried to 2022, "
        f"{len(changes.split)} split, {len(changes.regrouped)} groups gone"
    )
    _report(f"{len(entries):,} codes ({counts})", dry_run)


@app.command()
def import_fmcsa(census: Path, dry_run: DryRun = False) -> None:
    """Import the FMCSA's company or SMS census, so that a USDOT number names its carrier."""
    from haulsight.store.audit import COMMAND_LINE
    from haulsight.store.carriers import import_census
    from haulsight.store.site import open_database

    database = open_database(Settings())
    with open_input(census) as file, showing_progress("Reading", census.stat().st_size, file.tell):
        count = import_census(database, COMMAND_LINE, file, str(census), dry_run)
    _report(f"{count:,} carriers", dry_run)


@app.command()
def export(
    target: Annotated[Path, typer.Argument(help="A new or empty folder, or a .csv or .xlsx file.")],
) -> None:
    """Write the database's classes and pictures as a catalog folder, or its classes as a list."""
    from haulsight.store.site import open_database
    from haulsight.store.transfer import export_catalog

    export_catalog(open_database(Settings()), target)
    tell(f"The catalog is in {target}")


def _report(what: str, dry_run: bool) -> None:
    tell(f"Would import {what}. Nothing was changed." if dry_run else f"Imported {what}.")
