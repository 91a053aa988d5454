"""Daily tallies, which let a report over years read a row a day in place of every sighting."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import delete, func, insert, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from haulsight.store import chores
from haulsight.store.cameras import camera_id_of
from haulsight.store.database import Database
from haulsight.store.filters import Filters
from haulsight.store.sightings import quarter_of, quarters_covered
from haulsight.store.tables import JobRow, SightingRow, TallyRow

DAY_S = 86_400
ENTRIES_AT_ONCE = 20_000
UPLOADS = "uploads"
DIMENSIONS: dict[str, InstrumentedAttribute[Any]] = {
    "quarter": SightingRow.quarter,
    "camera": SightingRow.camera_id,
    "direction": SightingRow.direction,
    "company": SightingRow.names,
    "naics": SightingRow.naics,
    "sctg": SightingRow.sctg,
    "body": SightingRow.body,
}
# No clip is longer, so a day's uploads began no earlier than this before it.
LONGEST_CLIP = timedelta(days=1)
_FIRST_DAY, _LAST_DAY = -26_000, 377_000


def count_rows(session: Session, filters: Filters, *dimensions: str) -> Counter[tuple[Any, ...]]:
    """From the sightings themselves."""
    columns = [DIMENSIONS[each] for each in dimensions]
    query = select(func.count(), *columns).select_from(SightingRow).where(SightingRow.counted)
    found = session.execute(filters.narrow(query)[0].group_by(*columns))
    return Counter({tuple(key): count for count, *key in found})


def is_tallied(filters: Filters) -> bool:
    return filters == Filters(filters.start, filters.end, filters.camera, filters.direction)


def count_tallied(session: Session, filters: Filters, dimension: str) -> Counter[Any]:
    """Whole days from their tallies, and part days and changed days from the rows."""
    first = -int(-filters.start.timestamp() // DAY_S) if filters.start else _FIRST_DAY
    end = max(first, int(filters.end.timestamp() // DAY_S) if filters.end else _LAST_DAY)
    changed = {day for day in map(int, chores.subjects(session, "tally")) if first <= day < end}
    query = select(TallyRow.day, TallyRow.counts).where(
        TallyRow.dimension == dimension,
        TallyRow.camera_id == (camera_id_of(filters.camera) if filters.camera else 0),
        TallyRow.direction == ("" if dimension == UPLOADS else filters.direction or ""),
        TallyRow.day.between(first, end - 1),
    )
    totals: Counter[Any] = Counter()
    for day, counts in session.execute(query):
        for value, count in zip(*json.loads(counts), strict=True) if day not in changed else ():
            totals[value] = totals.get(value, 0) + count
    spans = [(_time(low), _time(high)) for low, high in _runs(changed)]
    if filters.start:
        spans.append((filters.start, min(_time(first), filters.end or _time(first))))
    if filters.end:
        spans.append((_time(end), filters.end))
    for low, high in (span for span in spans if span[0] < span[1]):
        part = replace(filters, start=low, end=high)
        if dimension == UPLOADS:
            totals.update(quarter for _, quarter in _uploads(session, low, high, filters.camera))
        else:
            totals.update({key[0]: n for key, n in count_rows(session, part, dimension).items()})
    return totals


def refresh(database: Database, limit: int) -> bool:
    """Count again up to `limit` changed days. True if there may be more."""
    with database.read() as session:
        entries = chores.pending(session, "tally", ENTRIES_AT_ONCE)
    days = list(dict.fromkeys(entries.values()))[:limit]
    for day in days:
        with database.read() as session:
            rows = _tally(session, int(day))
        with database.write() as session:
            session.execute(delete(TallyRow).filter_by(day=int(day)))
            if rows:
                session.connection().execute(insert(TallyRow), rows)
            chores.strike(session, (entry for entry, subject in entries.items() if subject == day))
    return len(days) == limit or len(entries) == ENTRIES_AT_ONCE


def _tally(session: Session, day: int) -> list[dict[str, Any]]:
    span = Filters(_time(day), _time(day + 1))
    tallies: defaultdict[tuple[str, int, str], Counter[Any]] = defaultdict(Counter)
    for dimension in DIMENSIONS:
        counted = count_rows(session, span, "camera", "direction", dimension)
        for (camera, direction, value), count in counted.items():
            for scope in {
                (0, ""),
                (0, direction or ""),
                (camera or 0, ""),
                (camera or 0, direction or ""),
            }:
                tallies[dimension, *scope][value] += count
    for camera, quarter in _uploads(session, _time(day), _time(day + 1), None):
        for each in {0, camera or 0}:
            tallies[UPLOADS, each, ""][quarter] += 1
    return [
        {
            "dimension": dimension,
            "camera_id": camera,
            "direction": direction,
            "day": day,
            "counts": json.dumps([list(counts), list(counts.values())], separators=(",", ":")),
        }
        for (dimension, camera, direction), counts in tallies.items()
    ]


def _uploads(
    session: Session, start: datetime, end: datetime, camera: str | None
) -> Iterator[tuple[int | None, int]]:
    """Each finished upload's camera, once for each quarter hour of the span that it covers."""
    query = select(JobRow.camera_id, JobRow.captured_at, JobRow.duration_s).where(
        JobRow.captured_at >= start - LONGEST_CLIP,
        JobRow.captured_at < end,
        (JobRow.captured_at >= start) | JobRow.duration_s.is_not(None),
        # Not an equality, which would tempt a planner to read every finished job by its index.
        JobRow.status.not_in(["queued", "running", "failed"]),
    )
    if camera:
        query = query.where(JobRow.camera_id == camera_id_of(camera))
    span = range(quarter_of(start), quarter_of(end - timedelta(microseconds=1)) + 1)
    for camera_id, captured_at, duration_s in session.execute(query):
        covered = quarters_covered(captured_at, duration_s)
        yield from ((camera_id, quarter) for quarter in covered if quarter in span)


def _runs(days: set[int]) -> Iterator[tuple[int, int]]:
    starts = sorted(day for day in days if day - 1 not in days)
    return zip(starts, sorted(day + 1 for day in days if day + 1 not in days), strict=True)


def _time(day: int) -> datetime:
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(days=day)
