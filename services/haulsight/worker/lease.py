"""Keeping a job's lease while it runs."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from haulsight.errors import UnavailableError
from haulsight.store import queue
from haulsight.store.site import Site
from haulsight.store.tables import JobRow

log = logging.getLogger(__name__)

LONGEST_BEAT_S = 2


class AbandonedError(Exception):
    """Raised inside a long job to stop it: its lease is lost, or the worker is shutting down."""


class Lease:
    def __init__(self, site: Site, job: JobRow, stopping: threading.Event) -> None:
        self._site, self._job, self._stopping = site, job, stopping
        self._progress = 0.0
        self._lost = False

    def report(self, progress: float) -> None:
        self._progress = progress
        if self._lost or self._stopping.is_set():
            raise AbandonedError

    @contextmanager
    def kept(self) -> Iterator[None]:
        ended = threading.Event()
        threading.Thread(target=self._beat, args=[ended], daemon=True).start()
        try:
            yield
        finally:
            ended.set()

    def _beat(self, ended: threading.Event) -> None:
        seconds = self._site.settings.lease_seconds
        while not self._lost and not ended.wait(min(LONGEST_BEAT_S, seconds / 4)):
            try:
                with self._site.database.write() as session:
                    if job := queue.still_held(session, self._job):
                        queue.renew(job, seconds, self._progress)
                    self._lost = job is None
            except UnavailableError as error:
                log.warning("lease not renewed: %s", error, extra={"job_id": self._job.id})
