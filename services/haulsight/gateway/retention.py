"""How long uploads and evidence pictures are kept."""

from fastapi import APIRouter
from pydantic import Field
from sqlalchemy import delete

from haulsight.gateway.context import Actor, Body, CurrentSite
from haulsight.store import audit
from haulsight.store.database import take_turn
from haulsight.store.retention import retention_days
from haulsight.store.tables import RetentionRow

router = APIRouter(prefix="/retention")


class Retention(Body):
    """In days from arrival. Null keeps them for ever. Counts and text are always kept."""

    uploads: int | None = Field(None, ge=1, le=36_500, examples=[30])
    evidence: int | None = Field(None, ge=1, le=36_500, examples=[365])


@router.get("")
def get_retention(site: CurrentSite) -> Retention:
    with site.database.read() as session:
        return Retention(**retention_days(session))


@router.put("")
def set_retention(site: CurrentSite, actor: Actor, body: Retention) -> Retention:
    with site.database.write() as session:
        take_turn(session, "retention")
        session.execute(delete(RetentionRow))
        session.add_all(RetentionRow(kind=kind, days=days) for kind, days in body if days)
        audit.record(session, actor, "retention.set", after=body)
    return body
