"""The query parameters that choose sightings, for lists, reports and exports."""

from dataclasses import dataclass
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from fastapi import Depends, Query

from haulsight.gateway.context import CurrentSite, Name, Time
from haulsight.store.cameras import find_camera, in_zone, zone_of
from haulsight.store.filters import Filters
from haulsight.store.rows import LARGEST_ID
from haulsight.vision.sightings import Direction


@dataclass(frozen=True)
class Selection:
    filters: Filters
    zone: ZoneInfo


def _selection(
    site: CurrentSite,
    start: Annotated[Time | None, Query(alias="from", examples=["2027-01-01"])] = None,
    end: Annotated[Time | None, Query(alias="to", description="Not included")] = None,
    camera: Name | None = None,
    direction: Direction | None = None,
    company: Annotated[Name | None, Query(description="Anyone named on the truck")] = None,
    identifier: Annotated[Name | None, Query(examples=["USDOT 1234567"])] = None,
    unknown_mark: Annotated[int | None, Query(ge=1, le=LARGEST_ID)] = None,
    naics: Annotated[
        str | None, Query(pattern=r"^([0-9]{0,6}|[0-9]{2}-[0-9]{2})$", description="A prefix")
    ] = None,
    sctg: Annotated[str | None, Query(pattern=r"^[0-9]{0,2}$")] = None,
    body: Name | None = None,
    without: Annotated[
        Literal["company", "sctg"] | None, Query(description="Only where this is unknown")
    ] = None,
    reviewed: bool | None = None,
    counted: Annotated[bool | None, Query(description="True gives one for each passage")] = None,
    tz: Annotated[
        ZoneInfo | None,
        Query(description="For periods, and times with no offset. Default: the camera's"),
    ] = None,
) -> Selection:
    with site.database.read() as session:
        own = find_camera(session, camera) if camera else None
    zone = tz or zone_of(own, site.settings.time_zone)
    filters = Filters(
        start=start and in_zone(start, zone),
        end=end and in_zone(end, zone),
        camera=camera or None,
        direction=direction,
        company=company or None,
        identifier=identifier or None,
        unknown_mark=unknown_mark,
        naics=naics or None,
        sctg=sctg.zfill(2) if sctg else None,
        body=body.lower() if body else None,
        without=without,
        reviewed=reviewed,
        counted=counted,
    )
    return Selection(filters, zone)


Selected = Annotated[Selection, Depends(_selection)]
