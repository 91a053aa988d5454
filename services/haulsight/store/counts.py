"""Counting passages by group and by local hour, day, week or month."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from itertools import product
from typing import Any, Literal
from zoneinfo import ZoneInfo

from sqlalchemy import select
from sqlalchemy.orm import Session

from haulsight.freight.naics import lineage
from haulsight.store import tallies
from haulsight.store.chores import QUARTER_S
from haulsight.store.filters import Filters
from haulsight.store.tables import CameraRow

Group = Literal["camera", "direction", "company", "naics", "sctg", "body"]
Interval = Literal["hour", "day", "week", "month"]

# In quarter hours: no period of each kind is shorter, even as clocks change.
_SHORTEST = {"hour": 4, "day": 88, "week": 660, "month": 2680}


def count_passages(
    session: Session,
    filters: Filters,
    groups: Sequence[Group],
    interval: Interval | None,
    zone: ZoneInfo,
    naics_digits: int = 6,
) -> list[dict[str, Any]]:
    """By period, then by falling count. A truck counts once for each of its companies."""
    dimensions = ["quarter"] * bool(interval) + list(groups)
    counts: dict[tuple[Any, ...], int]
    if len(dimensions) > 1 or not tallies.is_tallied(filters):
        counts = tallies.count_rows(session, filters, *dimensions)
    else:
        tallied = tallies.count_tallied(session, filters, next(iter(dimensions), "direction"))
        counts = (
            {(value,): n for value, n in tallied.items()} if dimensions else {(): tallied.total()}
        )
    labels = [_labeller(session, group, naics_digits) for group in groups]
    if not interval:
        return _ranked(counts, groups, labels)
    span = Filters(filters.start, filters.end, filters.camera)
    covered = tallies.count_tallied(session, span, tallies.UPLOADS)
    periods = _periods({*covered, *(key[0] for key in counts)}, interval, zone)
    uploads = dict.fromkeys(periods.values(), 0)
    for quarter, count in covered.items():
        uploads[periods[quarter]] += count
    split: dict[int, dict[tuple[Any, ...], int]] = {start: {} for start in uploads}
    for key, count in counts.items():
        within, rest = split[periods[key[0]]], key[1:]
        within[rest] = within.get(rest, 0) + count
    return [
        {"period": datetime.fromtimestamp(start, zone), **row, "uploads": uploads[start]}
        for start in uploads
        for row in _ranked(split[start] or {(None,) * len(groups): 0}, groups, labels)
    ]


def _ranked(
    counts: dict[tuple[Any, ...], int],
    groups: Sequence[Group],
    labels: Sequence[Callable[[Any], list[Any]]],
) -> list[dict[str, Any]]:
    if not groups:
        return [{"count": sum(counts.values())}]
    totals: Counter[tuple[Any, ...]] = Counter()
    for key, count in counts.items():
        for named in product(*(label(value) for label, value in zip(labels, key, strict=True))):
            totals[named] += count
    ranked = sorted(totals.items(), key=lambda item: (-item[1], str(item[0])))
    return [dict(zip(groups, values, strict=True)) | {"count": count} for values, count in ranked]


def _labeller(session: Session, group: Group, naics_digits: int) -> Callable[[Any], list[Any]]:
    """From a stored value to the values that it is reported under."""
    if group == "camera":
        names = dict(session.execute(select(CameraRow.id, CameraRow.name)).all())
        return lambda camera_id: [names.get(camera_id)]
    if group == "company":
        return lambda names: names.split("\n") if names else [None]
    if group == "naics":
        return lambda code: [code and lineage(code)[1 - naics_digits :][0]]
    return lambda value: [value]


def _periods(quarters: Iterable[int], interval: Interval, zone: ZoneInfo) -> dict[int, int]:
    """Each quarter hour's period, as the second at which it starts, in order. The database counts
    by quarter hour and this folds them, so both kinds of database treat zones alike."""
    periods, start, sure_until = {}, 0, None
    for quarter in sorted(quarters):
        if sure_until is None or quarter >= sure_until:
            start = _period_start(quarter, interval, zone)
            sure_until = start // QUARTER_S + _SHORTEST[interval]
        periods[quarter] = start
    return periods


def _period_start(quarter: int, interval: Interval, zone: ZoneInfo) -> int:
    start = datetime.fromtimestamp(quarter * QUARTER_S, zone).replace(minute=0)
    if interval != "hour":
        days_in = {"week": start.weekday(), "month": start.day - 1}.get(interval, 0)
        start = start.replace(hour=0, fold=0) - timedelta(days=days_in)
    return int(start.astimezone(UTC).timestamp())
