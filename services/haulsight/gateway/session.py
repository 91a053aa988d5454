"""Signing a browser in and out."""

from http import HTTPStatus
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from haulsight.gateway.access import COOKIE
from haulsight.gateway.context import CurrentParts, CurrentSite
from haulsight.store import chores, keys
from haulsight.store.tables import KeyRole

router = APIRouter(prefix="/session")


class Session(BaseModel):
    role: KeyRole
    name: str
    time_zone: ZoneInfo
    demo: bool = Field(description="Whether this site's traffic is generated")
    renaming: bool = Field(description="Whether past sightings are still being named again")


@router.get("")
def get_session(request: Request, parts: CurrentParts) -> Session:
    key, site = request.state.key, parts.site
    with site.database.read() as session:
        renaming = any(chores.pending(session, kind, 1) for kind in ("class", "census", "name"))
    return Session(
        role=key.role,
        name=key.name or key.prefix,
        time_zone=site.settings.time_zone,
        demo=parts.demo,
        renaming=renaming,
    )


@router.post("", status_code=HTTPStatus.NO_CONTENT)
def sign_in(request: Request, response: Response, site: CurrentSite) -> None:
    """Set a cookie that stands for the key for 12 hours."""
    with site.database.write() as session:
        token = keys.sign_in(session, request.state.key)
    secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    response.set_cookie(COOKIE, token, httponly=True, samesite="strict", secure=secure)


@router.delete("", status_code=HTTPStatus.NO_CONTENT)
def sign_out(request: Request, response: Response, site: CurrentSite) -> None:
    with site.database.write() as session:
        keys.sign_out(session, request.cookies.get(COOKIE, ""))
    response.delete_cookie(COOKIE)
