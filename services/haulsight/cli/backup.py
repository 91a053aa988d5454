"""`haulsight backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from haulsight.cli.terminal import complain, tell
from haulsight.settings import Settings

Folder = Annotated[Path, typer.Argument(metavar="DIR")]


def backup(folder: Folder) -> None:
    """Copy the database and the media into a new folder. The service may keep running."""
    from haulsight.store.backups import back_up
    from haulsight.store.site import open_site

    _report(back_up(open_site(Settings()), folder), f"The backup is in {folder}")


def restore(folder: Folder) -> None:
    """Fill a new installation, of either form, from a backup."""
    from haulsight.store import backups
    from haulsight.store.site import open_site

    _report(
        backups.restore(folder, open_site(Settings())), "Restored. The backup's keys now apply."
    )


def _report(missing: list[str], done: str) -> None:
    tell(done)
    if missing:
        complain(f"{len(missing):,} files were not in the media store, such as {missing[0]}")
        raise typer.Exit(1)
