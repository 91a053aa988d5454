"""Discovery: marks that belong to no class, grouped and ranked."""

from http import HTTPStatus

from fastapi import APIRouter
from pydantic import BaseModel, Field
from sqlalchemy import select

from haulsight.catalog.classes import make_class
from haulsight.gateway.context import (
    Actor,
    Body,
    CurrentParts,
    CurrentSite,
    Cursor,
    Limit,
    Page,
    RowId,
)
from haulsight.gateway.logos import Logo, NewLogo
from haulsight.store import audit, discovery
from haulsight.store.rows import LARGEST_ID, fetch, fetch_page
from haulsight.store.tables import UnknownRow

router = APIRouter(prefix="/unknown-marks")

EXAMPLES = 4


class UnknownMark(BaseModel):
    id: int
    text: str | None = Field(description="What it reads")
    trucks: int
    pictures: list[str] = Field(description="The paths of the latest examples")


class Merge(Body):
    logo_id: int = Field(ge=1, le=LARGEST_ID)


class Dismissal(Body):
    dismissed: bool


@router.get("")
def list_unknown_marks(
    site: CurrentSite, dismissed: bool = False, cursor: Cursor = None, limit: Limit = 20
) -> Page[UnknownMark]:
    """The most seen first. `/v1/sightings?unknown_mark=ID` lists a group's trucks."""
    query = select(UnknownRow).filter_by(dismissed=dismissed).where(UnknownRow.trucks > 0)
    with site.database.read() as session:
        rows, cursor = fetch_page(
            session, query, [UnknownRow.trucks, UnknownRow.id], cursor, limit, True
        )
        items = []
        for row in rows:
            examples = discovery.examples(site.media, session, row.id, EXAMPLES)
            pictures = [f"/v1/sightings/{each.id}/pictures/{name}" for each, name in examples]
            items.append(
                UnknownMark(id=row.id, text=row.text, trucks=row.trucks, pictures=pictures)
            )
    return Page(items=items, next_cursor=cursor)


@router.post("/{mark_id}/name", status_code=HTTPStatus.CREATED)
def name_mark(parts: CurrentParts, actor: Actor, mark_id: RowId, body: NewLogo) -> Logo:
    """Register a class with the group's lettering and pictures. Its trucks are then renamed."""
    row = discovery.adopt(parts.site, parts.runner, actor, mark_id, make_class(**dict(body)))
    return Logo.model_validate(row)


@router.post("/{mark_id}/merge")
def merge_mark(parts: CurrentParts, actor: Actor, mark_id: RowId, body: Merge) -> Logo:
    """Give the group's lettering and pictures to a class that is already there."""
    return Logo.model_validate(
        discovery.adopt(parts.site, parts.runner, actor, mark_id, body.logo_id)
    )


@router.patch("/{mark_id}", status_code=HTTPStatus.NO_CONTENT)
def dismiss_mark(site: CurrentSite, actor: Actor, mark_id: RowId, body: Dismissal) -> None:
    """A dismissed group still takes in its marks, so they do not come back as a new one."""
    with site.database.write() as session:
        fetch(session, UnknownRow, mark_id, "unknown mark").dismissed = body.dismissed
        audit.record(session, actor, "unknown.dismiss", id=mark_id, dismissed=body.dismissed)
