"""Joining the sightings of one truck in a camera's neighbouring uploads, so that it counts once.

Sightings of one passage share a `passage_id`. The best named of them is `counted`.
"""

from collections.abc import Sequence
from itertools import product

from sqlalchemy import literal, select, tuple_, update
from sqlalchemy.orm import Session

from haulsight.store import chores
from haulsight.store.database import take_turn
from haulsight.store.sightings import job_changed, untag
from haulsight.store.tables import JobRow, SightingRow
from haulsight.vision.handover import AT_THE_END_S, Glimpse, handover_fit

# Two each way, so that one frame in which the truck was hidden does not split its passage.
NEIGHBOURS = 2
# In thousandths of the frame. Less is the detector's jitter, not a heading.
LEAST_SHIFT = 40

_BEST_FIRST = SightingRow.review.is_(None), SightingRow.confidence.desc(), SightingRow.seen_at


def link_passages(session: Session, job: JobRow) -> None:
    """Call once the job's sightings are added. Jobs may finish in any order."""
    if job.camera_id is None:
        return
    take_turn(session, f"passages {job.camera_id}")
    if not _sightings(session, job):
        return
    before, after = _neighbours(session, job, later=False), _neighbours(session, job, later=True)
    headings: dict[str, float] = {}
    jobs = [*reversed(before), job, *after]
    # Nearest first, and the neighbours among themselves too, which gives a burst its heading.
    for step in range(1, NEIGHBOURS + 1):
        for earlier, later in zip(jobs, jobs[step:], strict=False):
            _link(session, earlier, later, headings)


def delete_with_sightings(session: Session, job: JobRow) -> None:
    """A passage that this job's sighting stood for is then counted by its next best."""
    take_turn(session, f"passages {job.camera_id}")
    rows = _sightings(session, job)
    orphaned = [row.passage_id for row in rows if row.counted]
    untag(session, [row.id for row in rows])
    job_changed(session, job)
    session.delete(job)
    session.flush()
    for passage_id in orphaned:
        members = select(SightingRow).filter_by(passage_id=passage_id).order_by(*_BEST_FIRST)
        if best := session.scalar(members.limit(1)):
            _set_counted(session, best, True)


def recount_passage(session: Session, row: SightingRow) -> None:
    """After a sighting's names changed, the best named of its passage stands for it again."""
    members = select(SightingRow).filter_by(passage_id=row.passage_id).order_by(*_BEST_FIRST)
    for place, member in enumerate(session.scalars(members).all()):
        _set_counted(session, member, not place)


def _set_counted(session: Session, row: SightingRow, counted: bool) -> None:
    if row.counted != counted:
        row.counted = counted
        chores.counts_changed(session, [row.quarter])
        chores.add(session, "group", [row.id])


def _neighbours(session: Session, job: JobRow, later: bool) -> Sequence[JobRow]:
    order = JobRow.captured_at, JobRow.created_at
    own = tuple_(*(literal(getattr(job, column.key), column.type) for column in order))
    # Unfinished ones hold their places, so that the order of finishing changes nothing.
    query = select(JobRow).where(JobRow.camera_id == job.camera_id, JobRow.status != "failed")
    query = query.where(tuple_(*order) > own if later else tuple_(*order) < own)
    return session.scalars(
        query.order_by(*(each if later else each.desc() for each in order)).limit(NEIGHBOURS)
    ).all()


def _sightings(session: Session, job: JobRow) -> Sequence[SightingRow]:
    return session.scalars(select(SightingRow).filter_by(job_id=job.id)).all()


def _link(session: Session, earlier: JobRow, later: JobRow, headings: dict[str, float]) -> None:
    length = earlier.duration_s or 0
    gap_s = (later.captured_at - earlier.captured_at).total_seconds() - length
    timed = "arrival" not in (earlier.time_source, later.time_source)
    leaving = [
        row
        for row in _sightings(session, earlier)
        if (row.result["end_s"] or 0) >= length - AT_THE_END_S
    ]
    entering = [
        row for row in _sightings(session, later) if (row.result["start_s"] or 0) <= AT_THE_END_S
    ]
    pairs = []
    for first, second in product(leaving, entering):
        last_seen, first_seen = (
            Glimpse.from_json(first.evidence["last"]),
            Glimpse.from_json(second.evidence["first"]),
        )
        heading = {"right": 1, "left": -1}.get(first.result["direction"]) or headings.get(
            first.passage_id, 0
        )
        if not _rivals(first, second) and (
            fit := handover_fit(last_seen, first_seen, gap_s, timed, heading)
        ):
            pairs.append((fit, first, second, first_seen.box.centre[0] - last_seen.box.centre[0]))
    for _, first, second, shift in sorted(pairs, key=lambda pair: -pair[0]):
        if _merge(session, first.passage_id, second.passage_id) and abs(shift) > LEAST_SHIFT:
            headings[first.passage_id] = shift


def _rivals(first: SightingRow, second: SightingRow) -> bool:
    names = [{company["name"] for company in row.result["companies"]} for row in (first, second)]
    directions = {first.result["direction"], second.result["direction"]}
    opposed = directions in ({"left", "right"}, {"toward", "away"})
    return opposed or (all(names) and names[0].isdisjoint(names[1]))


def _merge(session: Session, kept: str, absorbed: str) -> bool:
    """Make the two passages one, unless some upload shows both at once."""
    if kept == absorbed:
        return True
    jobs = select(SightingRow.job_id).filter_by(passage_id=absorbed).correlate(None)
    clash = select(SightingRow.id).where(
        SightingRow.passage_id == kept, SightingRow.job_id.in_(jobs)
    )
    if session.scalar(clash.limit(1)):
        return False
    standing_for = select(SightingRow).where(
        SightingRow.passage_id.in_([kept, absorbed]), SightingRow.counted
    )
    for row in session.scalars(standing_for.order_by(*_BEST_FIRST)).all()[1:]:
        _set_counted(session, row, False)
    session.execute(update(SightingRow).filter_by(passage_id=absorbed).values(passage_id=kept))
    return True
