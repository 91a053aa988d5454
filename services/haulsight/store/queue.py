"""The jobs table as a queue. A worker leases a job, and only the lease's holder can end it."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import uuid4

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from haulsight.store.tables import JobKind, JobRow, now

MOST_ATTEMPTS = 5
OUTAGE_PAUSE = timedelta(seconds=2)


@dataclass(frozen=True)
class Backlog:
    count: int
    oldest: datetime | None


def backlog(session: Session, kind: JobKind, only_due: bool = False) -> Backlog:
    query = select(func.count(), func.min(JobRow.created_at)).where(
        JobRow.status == "queued", JobRow.kind == kind
    )
    count, oldest = session.execute(
        query.where(JobRow.due_at <= now()) if only_due else query
    ).one()
    return Backlog(count, oldest)


def backlog_by_camera(session: Session) -> Counter[int | None]:
    waiting = select(JobRow.camera_id).where(JobRow.status.in_(["queued", "running"]))
    return Counter(session.scalars(waiting))


def is_busy(session: Session, kind: JobKind) -> bool:
    unfinished = JobRow.status.in_(["queued", "running"]), JobRow.kind == kind
    return session.scalar(select(JobRow.id).where(*unfinished).limit(1)) is not None


def claim(session: Session, kind: JobKind, lease_seconds: float) -> JobRow | None:
    """Lease the oldest job that is due."""
    job = session.scalar(
        select(JobRow)
        .where(JobRow.status == "queued", JobRow.kind == kind, JobRow.due_at <= now())
        .order_by(JobRow.created_at)
        .limit(1)
        .with_for_update(skip_locked=True, of=JobRow)
    )
    if job:
        job.status, job.lease, job.attempts = "running", uuid4().hex, job.attempts + 1
        renew(job, lease_seconds, progress=0)
    return job


def still_held(session: Session, claimed: JobRow) -> JobRow | None:
    """The job's row, locked, unless it was deleted or its lease has passed to another worker."""
    query = select(JobRow).filter_by(id=claimed.id, lease=claimed.lease)
    return session.scalar(query.with_for_update(of=JobRow))


def renew(job: JobRow, lease_seconds: float, progress: float) -> None:
    job.due_at, job.progress = now() + timedelta(seconds=lease_seconds), progress


def finish(job: JobRow) -> None:
    job.status, job.lease, job.error, job.finished_at = "done", None, None, now()
    job.progress = 1


def fail(job: JobRow, cause: str) -> None:
    job.status, job.lease, job.error, job.finished_at = "failed", None, cause, now()


def put_back(job: JobRow) -> None:
    """For an outage or a shutdown, which are not the job's fault and cost it no attempt."""
    job.attempts -= 1
    _requeue(job, OUTAGE_PAUSE)


def retry_or_fail(job: JobRow, cause: str) -> None:
    if job.attempts >= MOST_ATTEMPTS:
        fail(job, f"Gave up after {job.attempts} attempts: {cause}")
    else:
        # A job that kills its process takes its neighbours down too. Random pauses part them.
        _requeue(job, timedelta(seconds=random.uniform(0, 2 * (job.attempts - 1))))


def start_over(job: JobRow) -> None:
    job.attempts, job.error, job.finished_at = 0, None, None
    _requeue(job, timedelta())


def recover_abandoned(session: Session) -> Sequence[JobRow]:
    """Take back the jobs whose leases have run out."""
    query = select(JobRow).where(JobRow.status == "running", JobRow.due_at < now())
    jobs = session.scalars(query.with_for_update(skip_locked=True, of=JobRow)).all()
    for job in jobs:
        retry_or_fail(job, "the worker stopped while running it (killed, crashed or out of memory)")
    return jobs


def _requeue(job: JobRow, pause: timedelta) -> None:
    job.status, job.lease, job.progress, job.due_at = "queued", None, 0, now() + pause
