"""Catalog folders and NAICS workbooks into and out of the database."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select, update

from haulsight.catalog.class_lists import write_classes
from haulsight.catalog.folder import TUNING_FILE, Catalog, gallery_folder
from haulsight.catalog.naics_books import Entry
from haulsight.errors import BadInputError
from haulsight.store import audit, chores
from haulsight.store.classes import ClassChanges, all_classes, put_classes
from haulsight.store.database import Database
from haulsight.store.galleries import add_picture
from haulsight.store.indexing import stored_tuning
from haulsight.store.tables import CatalogStateRow, GalleryPictureRow, LogoClassRow, NaicsTextRow


@dataclass(frozen=True)
class NaicsChanges:
    current: int  # codes that 2022 has
    carried: dict[str, str]  # 2017 codes, each with the one that it became
    split: dict[str, list[str]]
    regrouped: list[str]  # 2017 groups above the six-digit level that 2022 does not have


def import_catalog(
    database: Database,
    actor: str,
    source: str,
    catalog: Catalog,
    pictures: list[GalleryPictureRow],
    replace: bool,
    dry_run: bool,
) -> ClassChanges:
    """All or nothing. `pictures` are the catalog's, in its order."""
    if not catalog.classes:
        raise BadInputError(f"{source}: no classes are listed")
    with database.write() as session:
        rows, changes = put_classes(session, catalog.classes, replace)
        for (name, _), picture in zip(catalog.pictures, pictures, strict=True):
            add_picture(session, rows[name], picture)
        if catalog.tuning and catalog.tuning != stored_tuning(session):
            session.execute(update(CatalogStateRow).values(tuning=catalog.tuning.model_dump()))
            chores.add(session, "class", rows)
        audit.record(session, actor, "catalog.import", pictures=len(pictures), **vars(changes))
        if dry_run:
            session.rollback()
    return changes


def export_catalog(database: Database, target: Path) -> None:
    """To a folder, or only the class list if the target ends in .csv or .xlsx."""
    if target.is_file() or any(target.glob("*")):
        raise BadInputError(f"{target}: it is already there, and not an empty folder")
    pictures = select(LogoClassRow.name, GalleryPictureRow.sha256, GalleryPictureRow.png)
    with database.read() as session:
        if target.suffix.lower() in (".csv", ".xlsx"):
            write_classes(target, all_classes(session))
            return
        target.mkdir(parents=True, exist_ok=True)
        write_classes(target / "classes.csv", all_classes(session))
        if tuning := stored_tuning(session):
            (target / TUNING_FILE).write_text(tuning.model_dump_json(), encoding="utf-8")
        for name, digest, png in session.execute(
            pictures.join(GalleryPictureRow).where(~GalleryPictureRow.refused)
        ):
            gallery = gallery_folder(target, name)
            gallery.mkdir(parents=True, exist_ok=True)
            (gallery / f"{digest[:16]}.png").write_bytes(png)


def import_naics(
    database: Database, actor: str, entries: list[Entry], dry_run: bool
) -> NaicsChanges:
    """The titles and descriptions become searchable. A blank erases nothing that is stored."""
    gone = {each.code: each.successors for each in entries if each.successors != [each.code]}
    if not dry_run:
        with database.write() as session:
            stored = {row.code: row for row in session.scalars(select(NaicsTextRow))}
            for entry in entries:
                row = stored.get(entry.code) or NaicsTextRow(code=entry.code)
                row.title, row.description = entry.title, entry.description or row.description
                session.add(row)
            audit.record(session, actor, "naics.import", codes=len(entries))
    return NaicsChanges(
        current=len(entries) - len(gone),
        carried={code: now[0] for code, now in gone.items() if len(now) == 1},
        split={code: now for code, now in gone.items() if len(now) > 1},
        regrouped=[code for code, now in gone.items() if not now],
    )
