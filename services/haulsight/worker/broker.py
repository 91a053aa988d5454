"""The scheduling seam's side at scale: Celery on Redis."""

import logging
import ssl
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from uuid import uuid4

import redis
from celery import Celery, signals
from kombu.exceptions import OperationalError

from haulsight.errors import BadInputError, UnavailableError
from haulsight.store.tables import JobKind
from haulsight.worker.jobs import Worker

log = logging.getLogger(__name__)

TASK = "haulsight.run_next"
# One sweep sends no more than this. A busy worker drops the wake-ups that it has no slot for.
MOST_RESENT = 500
SOCKET_TIMEOUT_S = 5

_VERIFIED = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}


def queue_name(kind: JobKind) -> str:
    return f"haulsight.{kind}s"


def celery_app(url: str) -> Celery:
    if not url.startswith(("redis://", "rediss://")):
        raise BadInputError("HAULSIGHT_BROKER_URL: expected redis://... or rediss://...")
    app = Celery("haulsight", broker=url)
    app.conf.update(
        # Left to itself, Celery checks no certificate on rediss://.
        broker_use_ssl=url.startswith("rediss://") and _VERIFIED,
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        # Without timeouts and keepalive, a worker sits silent for minutes after a network outage.
        broker_transport_options={
            "socket_timeout": SOCKET_TIMEOUT_S,
            "socket_connect_timeout": SOCKET_TIMEOUT_S,
            "socket_keepalive": True,
            "health_check_interval": SOCKET_TIMEOUT_S,
        },
        worker_enable_remote_control=False,
        worker_enable_prefetch_count_reduction=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    return app


class CeleryScheduler:
    def __init__(self, url: str) -> None:
        self._app = celery_app(url)
        self._app.conf.broker_transport_options["max_retries"] = 0
        self._redis = redis.Redis.from_url(
            url, socket_timeout=SOCKET_TIMEOUT_S, socket_connect_timeout=SOCKET_TIMEOUT_S
        )
        self._sender = ThreadPoolExecutor(1, "broker")
        self._reachable = True

    @contextmanager
    def running(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._sender.shutdown(wait=False, cancel_futures=True)

    def wake(self, kind: JobKind) -> None:
        def send() -> None:
            # During an outage the sweeper alone keeps trying, and catches up afterwards.
            if self._reachable:
                with suppress(UnavailableError), self._reaching():
                    self._send(kind)

        self._sender.submit(send)

    def cover(self, kind: JobKind, waiting: int) -> None:
        with self._reaching():
            announced = int(self._redis.llen(queue_name(kind)))
            for _ in range(min(waiting, MOST_RESENT) - announced):
                self._send(kind)

    def news_of(self, job_id: str) -> None:
        return None

    def check(self) -> None:
        with self._reaching():
            self._redis.ping()

    def _send(self, kind: JobKind) -> None:
        self._app.send_task(TASK, [kind], queue=queue_name(kind), ignore_result=True)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (redis.RedisError, OperationalError, OSError) as error:
            self._reachable = False
            raise UnavailableError(f"The broker is out of reach: {error}") from error
        self._reachable = True


def run_worker(url: str, worker: Worker) -> None:
    """Consume until SIGTERM. Threads, because a gRPC channel does not survive a fork."""
    app = celery_app(url)
    slots = {kind: threading.Semaphore(count) for kind, count in worker.slots.items()}

    @app.task(name=TASK)
    def run_next(kind: JobKind) -> None:
        # Waiting for a clip's slot would hold a thread that frames need.
        if slots[kind].acquire(blocking=kind == "frame"):
            try:
                if not worker.stopping.is_set():
                    worker.run_next(kind)
            finally:
                slots[kind].release()

    signals.setup_logging.connect(lambda **_: None, weak=False)  # keeps Celery's own format out
    signals.worker_shutting_down.connect(lambda **_: worker.stopping.set(), weak=False)
    app.Worker(
        hostname=f"haulsight-{uuid4().hex[:8]}",
        pool="threads",
        concurrency=sum(worker.slots.values()),
        queues=list(map(queue_name, worker.slots)),
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
        quiet=True,
    ).start()
