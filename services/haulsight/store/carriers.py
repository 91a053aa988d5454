"""The FMCSA census in the database."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from operator import itemgetter
from typing import BinaryIO

from sqlalchemy import ColumnElement, delete, exists, select, tuple_, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import aliased

from haulsight.catalog.census import parse_census
from haulsight.errors import BadInputError
from haulsight.freight.companies import Carrier, Role
from haulsight.store import audit, chores
from haulsight.store.classes import begin_catalog_change
from haulsight.store.database import Database
from haulsight.store.tables import CarrierRow, CensusImportRow, now

BATCH, SORTED_AT_ONCE = 10_000, 500_000
# An import that is unfinished after this long was killed.
ABANDONED = timedelta(hours=6)

_FINISHED = select(CensusImportRow.id).where(CensusImportRow.finished)


def find_carrier(database: Database, usdot: str) -> Carrier | None:
    """The name is the latest import's, and the cargo that of the latest one that has any."""
    query = (
        select(CarrierRow)
        .where(CarrierRow.import_id.in_(_FINISHED))
        .filter_by(usdot=int(usdot or 0))
    )
    with database.read() as session:
        rows = session.scalars(query.order_by(CarrierRow.import_id.desc())).all()
    if not rows:
        return None
    cargo = next((row.cargo for row in rows if row.cargo is not None), "")
    return Carrier(rows[0].name, Role(rows[0].role) if rows[0].role else None, tuple(cargo.split()))


def import_census(database: Database, actor: str, file: BinaryIO, name: str, dry_run: bool) -> int:
    """All or nothing. Returns the number of carriers."""
    carriers = parse_census(file, name)
    count = sum(1 for _ in carriers) if dry_run else _store(database, actor, carriers)
    if not count:
        raise BadInputError(f"{name}: no carriers are listed")
    return count


def _store(database: Database, actor: str, carriers: Iterator[tuple[object, ...]]) -> int:
    with database.write() as session:
        session.add(run := CensusImportRow())
    insert = (sqlite if database.is_sqlite else postgresql).insert(CarrierRow)
    columns, count = ("import_id", "usdot", "name", "role", "cargo"), 0
    try:
        for batch in _in_order(carriers):
            rows = [dict(zip(columns, (run.id, *carrier), strict=True)) for carrier in batch]
            with database.write() as session:
                session.connection().execute(insert.on_conflict_do_nothing(), rows)
            count += len(rows)
    except BadInputError:
        _delete(database, CarrierRow.import_id == run.id)
        raise
    with database.write() as session:
        begin_catalog_change(session)
        session.execute(update(CensusImportRow).filter_by(id=run.id).values(finished=True))
        chores.add(session, "census", [run.id])
        audit.record(session, actor, "census.import", carriers=count)
    newer = aliased(CarrierRow)
    says_as_much = newer.cargo.is_not(None) | CarrierRow.cargo.is_(None)
    replaced = exists().where(
        newer.import_id == run.id, newer.usdot == CarrierRow.usdot, says_as_much
    )
    _delete(database, (CarrierRow.import_id < run.id) & replaced)
    killed = select(CensusImportRow.id).where(
        ~CensusImportRow.finished, CensusImportRow.created_at < now() - ABANDONED
    )
    _delete(database, CarrierRow.import_id.in_(killed))
    return count


def _in_order(carriers: Iterator[tuple[object, ...]]) -> Iterator[list[tuple[object, ...]]]:
    """The file is not sorted, and a batch of scattered numbers would rewrite the whole table."""
    while run := sorted(islice(carriers, SORTED_AT_ONCE), key=itemgetter(0)):
        yield from (run[start : start + BATCH] for start in range(0, len(run), BATCH))
        run.clear()


def _delete(database: Database, condition: ColumnElement[bool]) -> None:
    """A batch at a time, so that uploads are never held up."""
    key, last = (CarrierRow.import_id, CarrierRow.usdot), (0, 0)
    while True:
        later = tuple_(*key) > last
        with database.write() as session:
            found = session.execute(
                select(*key).where(later, condition).order_by(*key).limit(BATCH)
            ).all()
            if not found:
                return
            last = (found[-1].import_id, found[-1].usdot)
            session.execute(delete(CarrierRow).where(later, tuple_(*key) <= last, condition))
