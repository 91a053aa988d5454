"""Sightings and their pictures."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Depends, Query, Response
from pydantic import Field
from sqlalchemy import select

from haulsight.gateway.context import CurrentSite, Cursor, Limit, Name, Page, RowId, Time
from haulsight.results import SightingResult
from haulsight.store.cameras import find_camera, in_zone, zone_of
from haulsight.store.evidence import load_picture, picture_names
from haulsight.store.filters import Filters
from haulsight.store.rows import fetch, fetch_page
from haulsight.store.sightings import as_result
from haulsight.store.tables import SightingRow

router = APIRouter(prefix="/sightings")


class StoredSighting(SightingResult):
    id: int
    job_id: str
    camera: str | None
    seen_at: datetime
    direction_name: str | None = Field(description="The camera's name for `direction`")
    passage_id: str = Field(description="Shared by one truck's sightings in neighbouring uploads")
    counted: bool = Field(description="Whether this one stands for its passage in the counts")
    pictures: list[str] = Field(description="The paths of the truck's picture and each mark's")

    @classmethod
    def of_row(cls, row: SightingRow) -> Self:
        return cls(
            **dict(as_result(row)),
            id=row.id,
            job_id=row.job_id,
            camera=row.camera and row.camera.name,
            seen_at=row.seen_at,
            direction_name=row.camera and row.camera.directions.get(row.result["direction"]),
            passage_id=row.passage_id,
            counted=row.counted,
            pictures=[f"/v1/sightings/{row.id}/pictures/{name}" for name in picture_names(row)],
        )


@dataclass(frozen=True)
class Selection:
    filters: Filters
    zone: ZoneInfo


def _selection(
    site: CurrentSite,
    start: Annotated[Time | None, Query(alias="from", examples=["2027-01-01"])] = None,
    end: Annotated[Time | None, Query(alias="to", description="Not included")] = None,
    camera: Name | None = None,
    company: Annotated[Name | None, Query(description="Anyone named on the truck")] = None,
    naics: Annotated[
        str | None, Query(pattern=r"^([0-9]{0,6}|[0-9]{2}-[0-9]{2})$", description="A prefix")
    ] = None,
    sctg: Annotated[str | None, Query(pattern=r"^[0-9]{0,2}$")] = None,
    body: Name | None = None,
    tz: Annotated[
        ZoneInfo | None,
        Query(description="For periods, and times with no offset. Default: the camera's"),
    ] = None,
) -> Selection:
    with site.database.read() as session:
        zone = tz or zone_of(
            find_camera(session, camera) if camera else None, site.settings.time_zone
        )
    start, end = start and in_zone(start, zone), end and in_zone(end, zone)
    return Selection(
        Filters(start, end, camera, company, naics, sctg and sctg.zfill(2), body), zone
    )


Selected = Annotated[Selection, Depends(_selection)]


@router.get("")
def list_sightings(
    site: CurrentSite, selected: Selected, cursor: Cursor = None, limit: Limit = 100
) -> Page[StoredSighting]:
    """The latest first."""
    query = select(SightingRow).where(*selected.filters.conditions())
    with site.database.read() as session:
        order = SightingRow.seen_at, SightingRow.id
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
