"""The log of admin changes."""

from datetime import datetime
from typing import Any

from fastapi import APIRouter
from sqlalchemy import select

from haulsight.gateway.context import CurrentSite, Cursor, Limit, Page
from haulsight.store.rows import fetch_page
from haulsight.store.tables import AuditRow
from haulsight.store.views import View

router = APIRouter(prefix="/audit")


class Change(View):
    id: int
    at: datetime
    actor: str
    action: str
    details: dict[str, Any]


@router.get("")
def list_changes(site: CurrentSite, cursor: Cursor = None, limit: Limit = 100) -> Page[Change]:
    """The newest first."""
    with site.database.read() as session:
        rows, cursor = fetch_page(
            session, select(AuditRow), [AuditRow.id], cursor, limit, descending=True
        )
    return Page(items=list(map(Change.model_validate, rows)), next_cursor=cursor)
