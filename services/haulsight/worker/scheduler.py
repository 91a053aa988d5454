"""The scheduling seam, and the sweeper that makes up for what either side loses.

The jobs table is the queue. A scheduler only wakes workers, each of which then takes the oldest
job that is due, so a lost or repeated wake-up costs time and never changes a result.
"""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from typing import Protocol, get_args

from haulsight.errors import UnavailableError
from haulsight.store import queue
from haulsight.store.database import Database
from haulsight.store.tables import JobKind
from haulsight.store.webhooks import announce

log = logging.getLogger(__name__)

KINDS: tuple[JobKind, ...] = get_args(JobKind)
SWEEP_EVERY_S = 1


class Scheduler(Protocol):
    def running(self) -> AbstractContextManager[None]: ...

    def wake(self, kind: JobKind) -> None:
        """Announce one new job. It never blocks or fails, since the job is already stored."""

    def cover(self, kind: JobKind, waiting: int) -> None:
        """Make sure that this many waiting jobs have been announced."""

    def news_of(self, job_id: str) -> Future[None] | None:
        """Set when the job's next attempt ends. None if jobs run out of this process's sight."""

    def check(self) -> None:
        """Raise UnavailableError if jobs cannot be announced."""


@contextmanager
def sweeping(database: Database, scheduler: Scheduler) -> Iterator[None]:
    stopping = threading.Event()

    def keep_sweeping() -> None:
        while not stopping.wait(SWEEP_EVERY_S):
            try:
                sweep(database, scheduler)
            except UnavailableError as error:
                log.warning("%s", error)
            except Exception:
                log.exception("the sweep failed")

    threading.Thread(target=keep_sweeping, name="sweeper", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


def sweep(database: Database, scheduler: Scheduler) -> None:
    with database.write() as session:
        abandoned = queue.recover_abandoned(session)
        for job in abandoned:
            announce(session, job)
        waiting = {kind: queue.backlog(session, kind, only_due=True).count for kind in KINDS}
    for job in abandoned:
        log.warning("lease ran out", extra={"job_id": job.id})
    for kind, count in waiting.items():
        if count:
            scheduler.cover(kind, count)
