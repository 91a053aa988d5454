"""What runs beside the jobs: renaming, discovery, tallies, retention and webhooks."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from haulsight.errors import UnavailableError
from haulsight.inference.runner import Runner
from haulsight.store import chores, discovery, renaming, retention, tallies
from haulsight.store.queue import is_busy
from haulsight.store.site import Site
from haulsight.worker import deliveries
from haulsight.worker.live_catalog import LiveCatalog

log = logging.getLogger(__name__)

REST_S, FAULT_REST_S = 0.5, 3
# While frames wait or run, discovery takes only one batch in this time.
BUSY_GROUPING_S = 20
TALLY_EVERY_S, DAYS_AT_ONCE = 10, 10
CLEAN_EVERY_S = 60


class Upkeep:
    def __init__(self, site: Site, runner: Runner, catalog: LiveCatalog) -> None:
        self._site, self._runner, self._catalog = site, runner, catalog
        self._grouper: discovery.Grouper | None = None
        self._due = dict.fromkeys(("group", "tally", "clean"), 0.0)

    @contextmanager
    def running(self) -> Iterator[None]:
        stopping = threading.Event()
        tasks = {"chores": self.step, "webhooks": lambda: deliveries.deliver_due(self._site)}
        threads = [
            threading.Thread(target=self._lead, args=[name, task, stopping], name=name)
            for name, task in tasks.items()
        ]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stopping.set()
            for thread in threads:
                thread.join()

    def step(self) -> bool:
        """A little of each kind of work. False if there was none."""
        with self._site.database.read() as session:
            classes, census = renaming.changed_classes(session)
            to_name = chores.pending(session, "name", renaming.BATCH)
            to_recount = chores.pending(session, "recount", 5000)
        if classes or census:
            renaming.queue_affected(self._site, self._catalog.current()[1], classes, census)
        if to_name:
            renaming.rename(self._site, self._runner, self._catalog.current()[1], to_name)
        if classes or census or to_name:
            return True
        if to_recount:
            with self._site.database.write() as session:
                discovery.recount(session, to_recount)
        tallied = self._every(
            "tally", TALLY_EVERY_S, lambda: tallies.refresh(self._site.database, DAYS_AT_ONCE)
        )
        return any([self._group(), tallied, self._every("clean", CLEAN_EVERY_S, self._clean)])

    def _group(self) -> bool:
        if self._grouper is None:
            with self._site.database.write() as session:
                discovery.retire_descriptors(session)
            self._grouper = discovery.Grouper(self._site, self._runner)
        with self._site.database.read() as session:
            entries = chores.pending(session, "group", discovery.BATCH)
            busy = entries and is_busy(session, "frame")
        if not busy or not self._due["group"]:
            self._due["group"] = time.monotonic() + BUSY_GROUPING_S
        if not entries or (busy and time.monotonic() < self._due["group"]):
            return False
        self._due["group"] = 0
        self._grouper.group(entries)
        return True

    def _clean(self) -> bool:
        deliveries.trim_log(self._site)
        return retention.clean_up(self._site)

    def _every(self, name: str, seconds: float, work: Callable[[], bool]) -> bool:
        """Work that has more to do runs again at once."""
        if time.monotonic() < self._due[name]:
            return False
        self._due[name] = time.monotonic() + seconds
        if more := work():
            self._due[name] = 0
        return more

    def _lead(self, name: str, task: Callable[[], bool], stopping: threading.Event) -> None:
        """Of all the workers on one database, one does each task."""
        while not stopping.is_set():
            try:
                with self._site.database.sole(name) as still_sole:
                    while still_sole() and not stopping.is_set():
                        if not task():
                            stopping.wait(REST_S)
            except UnavailableError as error:
                log.warning("%s", error)
            except Exception:
                log.exception("upkeep failed")
            if name == "chores":
                self._grouper = None  # another worker may add groups meanwhile
            stopping.wait(FAULT_REST_S)
