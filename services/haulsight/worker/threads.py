"""The scheduling seam's side for one machine: threads in the server."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from weakref import WeakValueDictionary

from haulsight.store.tables import JobKind
from haulsight.worker.jobs import Worker

log = logging.getLogger(__name__)


class ThreadScheduler:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._news = {kind: threading.Event() for kind in worker.slots}
        self._awaited: WeakValueDictionary[str, Future[None]] = WeakValueDictionary()

    @contextmanager
    def running(self) -> Iterator[None]:
        """On leaving, frames under way are finished and clips are put back."""
        threads = [
            threading.Thread(target=self._work, args=[kind], name=f"{kind}-{number}")
            for kind, count in self._worker.slots.items()
            for number in range(count)
        ]
        for thread in threads:
            thread.start()
        try:
            with self._worker.upkeep.running():
                yield
        finally:
            self._worker.stopping.set()
            for news in self._news.values():
                news.set()
            for thread in threads:
                thread.join()

    def wake(self, kind: JobKind) -> None:
        self._news[kind].set()

    def cover(self, kind: JobKind, waiting: int) -> None:
        self.wake(kind)

    def news_of(self, job_id: str) -> Future[None]:
        return self._awaited.setdefault(job_id, Future())

    def check(self) -> None:
        pass

    def _work(self, kind: JobKind) -> None:
        news, stopping = self._news[kind], self._worker.stopping
        while not stopping.is_set():
            news.clear()
            try:
                ran = self._worker.run_next(kind)
            except Exception:
                log.exception("no job could be run")
                ran = None
            if ran and (awaited := self._awaited.pop(ran, None)):
                awaited.set_result(None)
            if not ran and not stopping.is_set():
                news.wait(timeout=5)
