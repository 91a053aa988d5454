"""Sightings, their pictures, and reviews of them."""

from fastapi import APIRouter, Response
from pydantic import Field

from haulsight.freight.bodies import BodyType
from haulsight.gateway.context import (
    Actor,
    Body,
    CurrentParts,
    CurrentSite,
    Cursor,
    Limit,
    Name,
    Page,
    RowId,
)
from haulsight.gateway.selection import Selected
from haulsight.store.pictures import load_picture
from haulsight.store.reviews import Review, review_sighting
from haulsight.store.rows import fetch, fetch_page
from haulsight.store.tables import SightingRow
from haulsight.store.views import StoredSighting

router = APIRouter(prefix="/sightings")


class Verdict(Body):
    """What is left out is confirmed as it is."""

    company: Name | None = Field(None, description="A class's name, or null for no known company")
    body: BodyType | None = None
    mark: Name | None = Field(
        None,
        description="One of its pictures, for the company's gallery",
        examples=["mark-0-0.jpg"],
    )


@router.get("")
def list_sightings(
    site: CurrentSite, selected: Selected, cursor: Cursor = None, limit: Limit = 100
) -> Page[StoredSighting]:
    """The latest first."""
    with site.database.read() as session:
        query, order = selected.filters.sightings()
        rows, cursor = fetch_page(session, query, order, cursor, limit, descending=True)
    return Page(items=list(map(StoredSighting.of_row, rows)), next_cursor=cursor)


@router.get("/{sighting_id}")
def get_sighting(site: CurrentSite, sighting_id: RowId) -> StoredSighting:
    with site.database.read() as session:
        return StoredSighting.of_row(fetch(session, SightingRow, sighting_id, "sighting"))


@router.get("/{sighting_id}/pictures/{name}", response_class=Response)
def get_picture(site: CurrentSite, sighting_id: RowId, name: str) -> Response:
    with site.database.read() as session:
        row = fetch(session, SightingRow, sighting_id, "sighting")
    return Response(load_picture(site.media, row, name), media_type="image/jpeg")


@router.put("/{sighting_id}/review")
def review(
    parts: CurrentParts, actor: Actor, sighting_id: RowId, verdict: Verdict
) -> StoredSighting:
    """Confirm or correct a sighting. No later change to the catalog overrides it."""
    corrects = "company" in verdict.model_fields_set
    said = Review(corrects, verdict.company, verdict.body, verdict.mark)
    return StoredSighting.of_row(
        review_sighting(parts.site, parts.runner, actor, sighting_id, said)
    )
