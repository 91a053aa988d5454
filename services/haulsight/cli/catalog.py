"""`haulsight catalog`."""

from pathlib import Path
from typing import Annotated

import typer

from haulsight.catalog.folder import read_catalog
from haulsight.cli.batch import Batch
from haulsight.cli.terminal import tell
from haulsight.errors import BadInputError
from haulsight.inference.backends import open_runner
from haulsight.media.images import read_image
from haulsight.results import FileError
from haulsight.settings import Settings

app = typer.Typer(no_args_is_help=True, help="Catalog folders into and out of the database.")


@app.command("import")
def import_(
    source: Annotated[Path, typer.Argument(help="A catalog folder, or a CSV class list.")],
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Also delete every class that the source does not list."),
    ] = False,
) -> None:
    """Add or update classes by name, with their pictures. All or nothing."""
    from haulsight.store.galleries import new_picture
    from haulsight.store.site import open_database
    from haulsight.store.transfer import import_catalog

    catalog, settings = read_catalog(source), Settings()
    if not catalog.classes:
        raise BadInputError(f"{source}: no classes are listed")
    database, runner = open_database(settings), open_runner(settings)
    batch = Batch("Describing", settings.threads)
    made = batch.each(
        lambda path: new_picture(read_image(path), runner), [path for _, path in catalog.pictures]
    )
    pictures = [picture for picture in made if not isinstance(picture, FileError)]
    batch.finish()
    import_catalog(database, catalog, pictures, replace)
    tell(f"Imported {len(catalog.classes)} classes and {len(pictures)} pictures.")


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Write the database's classes and pictures as a catalog folder."""
    from haulsight.store.site import open_database
    from haulsight.store.transfer import export_catalog

    export_catalog(open_database(Settings()), folder)
    tell(f"The catalog is in {folder}")
