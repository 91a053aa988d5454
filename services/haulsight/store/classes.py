"""Logo classes in the database."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from haulsight.catalog.classes import make_class, name_key, shared_number
from haulsight.catalog.folder import STARTER, read_catalog
from haulsight.errors import ConflictError
from haulsight.freight.companies import LogoClass, Role
from haulsight.store import audit, chores
from haulsight.store.database import take_turn
from haulsight.store.rows import fetch
from haulsight.store.tables import CatalogStateRow, LogoClassRow


@dataclass
class ClassChanges:
    added: int = 0
    changed: int = 0
    deleted: int = 0


def catalog_revision(session: Session, hold: bool = False) -> int:
    """With `hold`, no change to the catalog can commit before this transaction does."""
    query = select(CatalogStateRow.revision)
    return session.scalars(query.with_for_update(read=True) if hold else query).one()


def begin_catalog_change(session: Session) -> None:
    """Call before any change. It tells the workers, and its row lock puts changes in turn."""
    session.execute(update(CatalogStateRow).values(revision=CatalogStateRow.revision + 1))


def load_starter_once(session: Session) -> None:
    """Only into a new database, so that a starter class that an admin deleted stays deleted."""
    take_turn(session, "starter")
    if session.get(CatalogStateRow, 1) is None:
        session.add(CatalogStateRow(id=1, revision=0))
        session.add_all(_filled(LogoClassRow(), each) for each in read_catalog(STARTER).classes)


def as_class(row: LogoClassRow) -> LogoClass:
    role, numbers = Role(row.role) if row.role else None, (row.usdot, row.container_prefixes)
    return LogoClass(row.name, tuple(row.aliases), row.naics, role, *map(tuple, numbers))


def all_classes(session: Session) -> list[LogoClass]:
    return list(
        map(as_class, session.scalars(select(LogoClassRow).order_by(LogoClassRow.name_key)))
    )


def fetch_class(session: Session, class_id: int) -> LogoClassRow:
    return fetch(session, LogoClassRow, class_id, "logo class")


def find_class(session: Session, name: str) -> LogoClassRow | None:
    return session.scalar(select(LogoClassRow).filter_by(name_key=name_key(name)))


def save_class(session: Session, actor: str, row: LogoClassRow, logo_class: LogoClass) -> None:
    """Create or change a class, after `begin_catalog_change`."""
    other = find_class(session, logo_class.name)
    if other and other is not row:
        raise ConflictError(f"Logo class {other.id} is already called {other.name!r}")
    before = as_class(row) if row.id else None
    session.add(_filled(row, logo_class))
    session.flush()
    if logo_class.usdot or logo_class.container_prefixes:
        _check_numbers(all_classes(session))
    chores.add(session, "class", [each.name for each in (before, logo_class) if each])
    action = "logo.change" if before else "logo.create"
    audit.record(session, actor, action, id=row.id, before=before, after=logo_class)


def delete_class(session: Session, actor: str, class_id: int) -> None:
    begin_catalog_change(session)
    row = fetch_class(session, class_id)
    audit.record(session, actor, "logo.delete", id=row.id, before=as_class(row))
    chores.add(session, "class", [row.name])
    session.delete(row)


def put_classes(
    session: Session, classes: Iterable[LogoClass], replace: bool
) -> tuple[dict[str, LogoClassRow], ClassChanges]:
    """Add or update classes by name. A blank in the new list erases nothing that is stored."""
    begin_catalog_change(session)
    stored = {row.name_key: row for row in session.scalars(select(LogoClassRow))}
    rows, changes, touched = {}, ClassChanges(), []
    for new in classes:
        row = stored.pop(name_key(new.name), None)
        old = as_class(row) if row else new
        merged = make_class(
            new.name,
            old.aliases + new.aliases,
            new.naics or old.naics,
            new.role or old.role,
            old.usdot + new.usdot,
            old.container_prefixes + new.container_prefixes,
        )
        changes.added += not row
        changes.changed += merged != old
        touched += [new.name] if merged != old or not row else []
        rows[new.name] = _filled(row or LogoClassRow(), merged)
    for row in stored.values() if replace else ():
        changes.deleted += 1
        touched.append(row.name)
        session.delete(row)
    _check_numbers(map(as_class, [*rows.values(), *(() if replace else stored.values())]))
    session.add_all(rows.values())
    session.flush()
    chores.add(session, "class", touched)
    return rows, changes


def _check_numbers(classes: Iterable[LogoClass]) -> None:
    if clash := shared_number(classes):
        raise ConflictError(clash)


def _filled(row: LogoClassRow, logo_class: LogoClass) -> LogoClassRow:
    row.name, row.name_key = logo_class.name, name_key(logo_class.name)
    row.aliases, row.naics, row.role = list(logo_class.aliases), logo_class.naics, logo_class.role
    row.usdot, row.container_prefixes = list(logo_class.usdot), list(logo_class.container_prefixes)
    return row
