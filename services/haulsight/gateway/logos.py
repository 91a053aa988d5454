"""Logo classes."""

from datetime import datetime
from http import HTTPStatus

from fastapi import APIRouter
from pydantic import Field
from sqlalchemy import select

from haulsight.catalog.classes import make_class, name_key
from haulsight.freight.companies import Role
from haulsight.gateway.context import (
    Actor,
    Body,
    CurrentSite,
    Cursor,
    Limit,
    Name,
    Page,
    RowId,
)
from haulsight.store import classes
from haulsight.store.rows import fetch_page
from haulsight.store.tables import LogoClassRow
from haulsight.store.views import View

router = APIRouter(prefix="/logos")


class LogoChange(Body):
    name: str = ""
    aliases: list[str] = Field([], examples=[["Quillbrook Dairy"]])
    naics: str | None = Field(None, examples=["311511"])
    role: Role | None = None
    usdot: list[str] = Field([], examples=[["1234567"]])
    container_prefixes: list[str] = Field([], examples=[["QBCU"]])


class NewLogo(LogoChange):
    name: str = Field(examples=["Quillbrook Creamery"])


class Logo(View):
    id: int
    name: str
    aliases: list[str]
    naics: str | None
    role: Role | None
    usdot: list[str]
    container_prefixes: list[str]
    created_at: datetime


@router.post("", status_code=HTTPStatus.CREATED)
def create_logo(site: CurrentSite, actor: Actor, body: NewLogo) -> Logo:
    row = LogoClassRow()
    with site.database.write() as session:
        classes.begin_catalog_change(session)
        classes.save_class(session, actor, row, make_class(**dict(body)))
    return Logo.model_validate(row)


@router.get("")
def list_logos(
    site: CurrentSite, q: Name = "", cursor: Cursor = None, limit: Limit = 100
) -> Page[Logo]:
    """In order of name. `q` keeps those whose name contains it."""
    query = select(LogoClassRow).where(LogoClassRow.name_key.contains(name_key(q), autoescape=True))
    with site.database.read() as session:
        rows, cursor = fetch_page(session, query, [LogoClassRow.name_key], cursor, limit)
    return Page(items=list(map(Logo.model_validate, rows)), next_cursor=cursor)


@router.get("/{logo_id}")
def get_logo(site: CurrentSite, logo_id: RowId) -> Logo:
    with site.database.read() as session:
        return Logo.model_validate(classes.fetch_class(session, logo_id))


@router.patch("/{logo_id}")
def change_logo(site: CurrentSite, actor: Actor, logo_id: RowId, body: LogoChange) -> Logo:
    """Fields that are left out keep their values."""
    with site.database.write() as session:
        classes.begin_catalog_change(session)
        row = classes.fetch_class(session, logo_id)
        fields = vars(classes.as_class(row)) | body.model_dump(exclude_unset=True)
        classes.save_class(session, actor, row, make_class(**fields))
    return Logo.model_validate(row)


@router.delete("/{logo_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_logo(site: CurrentSite, actor: Actor, logo_id: RowId) -> None:
    """Its gallery goes with it. Past sightings lose the name, unless they were reviewed."""
    with site.database.write() as session:
        classes.delete_class(session, actor, logo_id)
