"""API keys."""

from datetime import datetime
from http import HTTPStatus

from fastapi import APIRouter
from pydantic import Field
from sqlalchemy import select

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
from haulsight.store import keys
from haulsight.store.rows import fetch_page
from haulsight.store.tables import KeyRole, KeyRow
from haulsight.store.views import View

router = APIRouter(prefix="/keys")


class NewKey(Body):
    role: KeyRole
    name: Name = Field("", examples=["district 2 cameras"])


class Key(View):
    id: int
    name: str
    role: KeyRole
    prefix: str
    created_at: datetime
    revoked_at: datetime | None


class CreatedKey(Key):
    key: str = Field(description="Shown only this once")


@router.post("", status_code=HTTPStatus.CREATED)
def create_key(site: CurrentSite, actor: Actor, body: NewKey) -> CreatedKey:
    with site.database.write() as session:
        row, secret = keys.create_key(session, actor, body.role, body.name)
        return CreatedKey(**dict(Key.model_validate(row)), key=secret)


@router.get("")
def list_keys(site: CurrentSite, cursor: Cursor = None, limit: Limit = 100) -> Page[Key]:
    with site.database.read() as session:
        rows, cursor = fetch_page(session, select(KeyRow), [KeyRow.id], cursor, limit)
    return Page(items=list(map(Key.model_validate, rows)), next_cursor=cursor)


@router.delete("/{key_id}", status_code=HTTPStatus.NO_CONTENT)
def revoke_key(site: CurrentSite, actor: Actor, key_id: RowId) -> None:
    with site.database.write() as session:
        keys.revoke_key(session, actor, key_id)
