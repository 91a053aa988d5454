"""Logo classes in the database."""

from collections.abc import Iterable

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from haulsight.catalog.classes import name_key
from haulsight.catalog.folder import STARTER, read_catalog
from haulsight.errors import ConflictError
from haulsight.freight.companies import LogoClass, Role
from haulsight.store import audit
from haulsight.store.database import take_turn
from haulsight.store.rows import fetch
from haulsight.store.tables import CatalogStateRow, LogoClassRow


def catalog_revision(session: Session) -> int:
    return session.scalars(select(CatalogStateRow.revision)).one()


def begin_catalog_change(session: Session) -> None:
    """Call before any change. It tells the workers, and its row lock puts changes in turn."""
    session.execute(update(CatalogStateRow).values(revision=CatalogStateRow.revision + 1))


def load_starter_once(session: Session) -> None:
    """Only into a new database, so that a starter class that an admin deleted stays deleted."""
    take_turn(session, "starter")
    if session.get(CatalogStateRow, 1) is None:
        session.add(CatalogStateRow(id=1, revision=0))
        put_classes(session, read_catalog(STARTER).classes)


def as_class(row: LogoClassRow) -> LogoClass:
    return LogoClass(row.name, tuple(row.aliases), row.naics, Role(row.role) if row.role else None)


def all_classes(session: Session) -> list[LogoClass]:
    return list(
        map(as_class, session.scalars(select(LogoClassRow).order_by(LogoClassRow.name_key)))
    )


def fetch_class(session: Session, class_id: int) -> LogoClassRow:
    return fetch(session, LogoClassRow, class_id, "logo class")


def save_class(session: Session, actor: str, row: LogoClassRow, logo_class: LogoClass) -> None:
    """Create or change a class, after `begin_catalog_change`."""
    same_name = LogoClassRow.name_key == name_key(logo_class.name)
    other = session.scalar(select(LogoClassRow).where(same_name))
    if other and other is not row:
        raise ConflictError(f"Logo class {other.id} is already called {other.name!r}")
    before = as_class(row) if row.id else None
    session.add(_filled(row, logo_class))
    session.flush()
    action = "logo.change" if before else "logo.create"
    audit.record(session, actor, action, id=row.id, before=before, after=logo_class)


def delete_class(session: Session, actor: str, class_id: int) -> None:
    begin_catalog_change(session)
    row = fetch_class(session, class_id)
    audit.record(session, actor, "logo.delete", id=row.id, before=as_class(row))
    session.delete(row)


def put_classes(session: Session, classes: Iterable[LogoClass]) -> dict[str, LogoClassRow]:
    """Add or update classes by name. A blank in the new list erases nothing that is stored."""
    begin_catalog_change(session)
    stored = {row.name_key: row for row in session.scalars(select(LogoClassRow))}
    rows = {}
    for new in classes:
        row = stored.get(name_key(new.name))
        old = as_class(row) if row else new
        aliases = tuple(dict.fromkeys(old.aliases + new.aliases))
        merged = LogoClass(new.name, aliases, new.naics or old.naics, new.role or old.role)
        rows[new.name] = _filled(row or LogoClassRow(), merged)
    session.add_all(rows.values())
    session.flush()
    return rows


def _filled(row: LogoClassRow, logo_class: LogoClass) -> LogoClassRow:
    row.name, row.name_key = logo_class.name, name_key(logo_class.name)
    row.aliases, row.naics, row.role = list(logo_class.aliases), logo_class.naics, logo_class.role
    return row
