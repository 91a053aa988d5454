"""Running one job from claim to commit. Both schedulers call this."""

import logging
import threading
from collections.abc import Callable

from structlog.contextvars import bound_contextvars

from haulsight.errors import BadInputError, UnavailableError
from haulsight.inference.models import MODELS
from haulsight.inference.runner import Runner
from haulsight.store import chores, queue
from haulsight.store.classes import catalog_revision
from haulsight.store.mappings import site_mapping
from haulsight.store.passages import link_passages
from haulsight.store.sightings import add_sightings, job_changed
from haulsight.store.site import Site
from haulsight.store.tables import JobKind, JobRow, now
from haulsight.store.webhooks import announce
from haulsight.worker.analysis import analyse_job
from haulsight.worker.lease import AbandonedError, Lease
from haulsight.worker.live_catalog import LiveCatalog
from haulsight.worker.timings import ATTEMPTS, STAGE_SECONDS, TimedRunner
from haulsight.worker.upkeep import Upkeep

log = logging.getLogger(__name__)

# After an outage a thread rests, so that it does not churn through the whole queue in vain.
OUTAGE_REST_S = 1


class Worker:
    """Shared by all of a process's job threads."""

    def __init__(self, site: Site, runner: Runner) -> None:
        self.stopping = threading.Event()
        self._site, self._runner = site, TimedRunner(runner)
        self._catalog = LiveCatalog(site.database, self._runner)
        self.upkeep = Upkeep(site, self._runner, self._catalog)

    @property
    def slots(self) -> dict[JobKind, int]:
        """How many jobs of each kind run at once. Clips have their own, so frames never wait."""
        settings = self._site.settings
        return {"frame": settings.frames_at_once, "clip": max(1, settings.threads // 2)}

    def warm_up(self) -> None:
        """Load the models that run in this process. Triton may come up later: jobs wait for it."""
        if not self._site.settings.triton_url:
            self._runner.prepare(*MODELS)
            self._catalog.current()

    def run_next(self, kind: JobKind) -> str | None:
        """Run the oldest waiting job of a kind, and return its id, if one could start."""
        try:
            with self._site.database.write() as session:
                job = queue.claim(session, kind, self._site.settings.lease_seconds)
            if job:
                with bound_contextvars(job_id=job.id):
                    ATTEMPTS.labels(kind, self._attempt(job)).inc()
        except UnavailableError as error:
            # A job that could not be ended keeps its lease, and the sweeper takes it back.
            log.warning("%s", error)
            self.stopping.wait(OUTAGE_REST_S)
            return None
        return job.id if job else None

    def _attempt(self, job: JobRow) -> str:
        STAGE_SECONDS.labels("waiting").observe((now() - job.created_at).total_seconds())
        lease = Lease(self._site, job, self.stopping)
        try:
            with lease.kept():
                self._analyse_and_store(job, lease)
        except (UnavailableError, AbandonedError) as error:
            log.warning("job put back: %s", str(error) or "stopped")
            self._end(job, queue.put_back)
            self.stopping.wait(OUTAGE_REST_S)
            return "put_back"
        except BadInputError as error:
            cause = str(error)
            log.warning("job failed: %s", cause)
            self._end(job, lambda held: queue.fail(held, cause))
            return "failed"
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            log.exception("job crashed")
            self._end(job, lambda held: queue.retry_or_fail(held, cause))
            return "crashed"
        return "done"

    def _analyse_and_store(self, job: JobRow, lease: Lease) -> None:
        site = self._site
        with STAGE_SECONDS.labels("analysing").time():
            revision, index = self._catalog.current()
            summary, records = analyse_job(site, self._runner, index, job, lease.report)
        with STAGE_SECONDS.labels("storing").time(), site.database.write() as session:
            outdated = catalog_revision(session, hold=True) != revision
            if held := queue.still_held(session, job):
                held.width, held.height = summary.width, summary.height
                held.duration_s, held.warning = summary.duration_s, summary.warning
                rows = add_sightings(session, held, records, site_mapping(session))
                chores.add(session, "name", (row.id for row in rows if outdated))
                queue.finish(held)
                job_changed(session, held)
                link_passages(session, held)
                announce(session, held)
            deleted = held is None and session.get(JobRow, job.id) is None
        if deleted:
            site.media.delete(job.id)
        log.info("job done" if held else "result dropped", extra={"sightings": len(records)})

    def _end(self, job: JobRow, change: Callable[[JobRow], None]) -> None:
        with self._site.database.write() as session:
            if held := queue.still_held(session, job):
                change(held)
                announce(session, held)
