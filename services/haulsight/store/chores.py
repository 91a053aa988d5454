"""The list of work that changes leave behind. Only the entries that were seen are struck off, so
one that is added meanwhile is never lost."""

from collections.abc import Iterable, Sequence

from sqlalchemy import delete, func, insert, select
from sqlalchemy.orm import Session

from haulsight.store.tables import ChoreKind, ChoreRow

QUARTER_S = 900
QUARTERS_A_DAY = 96


def add(session: Session, kind: ChoreKind, subjects: Iterable[object]) -> None:
    if rows := [{"kind": kind, "subject": str(each)} for each in dict.fromkeys(subjects)]:
        session.connection().execute(insert(ChoreRow), rows)


def counts_changed(session: Session, quarters: Iterable[int]) -> None:
    add(session, "tally", (quarter // QUARTERS_A_DAY for quarter in quarters))


def pending(session: Session, kind: ChoreKind, limit: int) -> dict[int, str]:
    """The oldest subjects, by their entries' ids."""
    query = select(ChoreRow.id, ChoreRow.subject).filter_by(kind=kind).order_by(ChoreRow.id)
    return dict(session.execute(query.limit(limit)).all())


def subjects(session: Session, kind: ChoreKind) -> Sequence[str]:
    return session.scalars(select(ChoreRow.subject).filter_by(kind=kind).distinct()).all()


def waiting(session: Session, *kinds: ChoreKind) -> int:
    return session.scalars(select(func.count()).where(ChoreRow.kind.in_(kinds))).one()


def strike(session: Session, ids: Iterable[int]) -> None:
    session.execute(delete(ChoreRow).where(ChoreRow.id.in_(list(ids))))
