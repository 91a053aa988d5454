"""Catalog folders into and out of the database."""

from pathlib import Path

from sqlalchemy import delete, select

from haulsight.catalog.classes import name_key, write_classes
from haulsight.catalog.folder import Catalog, gallery_folder
from haulsight.errors import BadInputError
from haulsight.store import audit
from haulsight.store.classes import all_classes, put_classes
from haulsight.store.database import Database
from haulsight.store.galleries import add_picture
from haulsight.store.tables import GalleryPictureRow, LogoClassRow


def import_catalog(
    database: Database, catalog: Catalog, pictures: list[GalleryPictureRow], replace: bool
) -> None:
    """All or nothing. `pictures` are the catalog's, in its order."""
    with database.write() as session:
        rows = put_classes(session, catalog.classes)
        for (name, _), picture in zip(catalog.pictures, pictures, strict=True):
            add_picture(session, rows[name].id, picture)
        if replace:
            kept = set(map(name_key, rows))
            for key in set(session.scalars(select(LogoClassRow.name_key))) - kept:
                session.execute(delete(LogoClassRow).filter_by(name_key=key))
        counts = {"classes": len(rows), "pictures": len(pictures), "replace": replace}
        audit.record(session, audit.COMMAND_LINE, "catalog.import", **counts)


def export_catalog(database: Database, folder: Path) -> None:
    if any(folder.glob("*")):
        raise BadInputError(f"{folder}: the folder is not empty")
    folder.mkdir(parents=True, exist_ok=True)
    pictures = select(LogoClassRow.name, GalleryPictureRow.sha256, GalleryPictureRow.png)
    with database.read() as session:
        write_classes(folder / "classes.csv", all_classes(session))
        for name, digest, png in session.execute(pictures.join(GalleryPictureRow)):
            gallery = gallery_folder(folder, name)
            gallery.mkdir(parents=True, exist_ok=True)
            (gallery / f"{digest[:16]}.png").write_bytes(png)
