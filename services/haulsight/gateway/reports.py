"""Counts for planners."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, BeforeValidator, Field
from pydantic_core import to_json

from haulsight.gateway.context import CurrentSite, Page
from haulsight.gateway.selection import Selected
from haulsight.store.counts import Group, Interval, count_passages

router = APIRouter(prefix="/reports")


def _split(values: list[str]) -> list[str]:
    return list(
        dict.fromkeys(part.strip() for value in values for part in value.split(",") if part)
    )


class Count(BaseModel):
    """Has a field for each grouping asked for. Null stands for unknown."""

    period: datetime | None = None
    camera: str | None = None
    direction: str | None = None
    company: str | None = None
    naics: str | None = None
    sctg: str | None = None
    body: str | None = None
    count: int
    uploads: int | None = Field(None, description="How many cover the period")


@router.get("/counts", response_model=Page[Count])
def counts(
    site: CurrentSite,
    selected: Selected,
    group_by: Annotated[
        list[Group],
        BeforeValidator(_split),
        Query(default_factory=list, description="Repeat it, or use commas"),
    ],
    interval: Interval | None = None,
    naics_level: Annotated[int, Query(ge=2, le=6, description="The digits to group by")] = 6,
) -> Response:
    """A period with uploads but no trucks has a count of 0. One with no uploads is left out."""
    with site.database.read() as session:
        rows = count_passages(
            session, selected.filters, group_by, interval, selected.zone, naics_level
        )
    # A year by the hour is 8,760 rows, which models would take longer to check than to count.
    return Response(to_json({"items": rows, "next_cursor": None}), media_type="application/json")
