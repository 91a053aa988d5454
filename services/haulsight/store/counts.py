"""Counting passages by group and by local hour, day, week or month."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any, Literal
from zoneinfo import ZoneInfo

from sqlalchemy import func, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from haulsight.store.filters import Filters
from haulsight.store.sightings import QUARTER_S
from haulsight.store.tables import CameraRow, SightingCompanyRow, SightingRow

Group = Literal["camera", "company", "naics", "sctg", "body"]
Interval = Literal["hour", "day", "week", "month"]

_COLUMNS: dict[Group, InstrumentedAttribute[Any]] = {
    "camera": CameraRow.name,
    "company": SightingCompanyRow.name,
    "naics": SightingRow.naics,
    "sctg": SightingRow.sctg,
    "body": SightingRow.body,
}


def count_passages(
    session: Session,
    filters: Filters,
    groups: Sequence[Group],
    interval: Interval | None,
    zone: ZoneInfo,
) -> list[dict[str, Any]]:
    """By period, then by falling count. A truck counts once for each of its companies."""
    columns = [SightingRow.quarter] * bool(interval) + [_COLUMNS[group] for group in groups]
    query = select(func.count(), *columns).select_from(SightingRow).where(SightingRow.counted)
    if "camera" in groups:
        query = query.outerjoin(SightingRow.camera)
    if "company" in groups:
        query = query.outerjoin(SightingRow.companies)
    # The database counts by quarter hour and this folds them, so both kinds treat zones alike.
    start_of = cache(lambda quarter: _period_start(quarter, interval, zone))
    totals: Counter[tuple[Any, ...]] = Counter()
    for count, *key in session.execute(query.where(*filters.conditions()).group_by(*columns)):
        totals[(start_of(key[0]), *key[1:]) if interval else (None, *key)] += count
    ranked = sorted(totals.items(), key=lambda item: (item[0][0] or 0, -item[1], str(item[0])))
    return [
        ({"period": start.astimezone(zone)} if start else {})
        | dict(zip(groups, values, strict=True))
        | {"count": count}
        for (start, *values), count in ranked
    ]


def _period_start(quarter: int, interval: Interval | None, zone: ZoneInfo) -> datetime:
    """In UTC, because the two local times of the hour that repeats in autumn compare as equal."""
    start = datetime.fromtimestamp(quarter * QUARTER_S, zone).replace(minute=0)
    if interval != "hour":
        days_in = {"week": start.weekday(), "month": start.day - 1}.get(interval or "", 0)
        start = start.replace(hour=0, fold=0) - timedelta(days=days_in)
    return start.astimezone(UTC)
