"""`haulsight serve`, `worker` and `migrate`."""

import gc
import logging
import socket
import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

import typer

from haulsight.cli.terminal import tell
from haulsight.errors import BadInputError, ConflictError
from haulsight.inference.backends import open_runner
from haulsight.settings import Settings

if TYPE_CHECKING:
    from haulsight.store.site import Site

# How long requests under way get to finish after SIGTERM.
GRACE_S = 10
# Longer than clients and proxies keep an idle connection, or one may be closed as it is reused.
KEEP_ALIVE_S = 75


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
) -> None:
    """Run the service. With HAULSIGHT_BROKER_URL set it is only the gateway."""
    from haulsight.store.site import open_site

    settings = Settings()
    run_service(listen(host, port), open_site(settings))


def run_service(listener: socket.socket, site: "Site", demo: bool = False) -> None:
    import uvicorn

    from haulsight.gateway.app import create_app
    from haulsight.gateway.context import Parts
    from haulsight.logs import start_json_logs
    from haulsight.store.keys import create_first_key
    from haulsight.worker.backends import open_scheduler

    settings, database = site.settings, site.database
    with database.sole("serve") if database.is_sqlite else nullcontext(lambda: True) as alone:
        if not alone():
            raise ConflictError(
                f"{database.engine.url.database}: another `haulsight serve` is using it"
            )
        runner = open_runner(settings)
        scheduler = open_scheduler(site, runner)
        # A gateway's output is collected into shared logs, so it is no place for a key.
        if not settings.broker_url:
            with database.write() as session:
                secret = create_first_key(session)
            if secret:
                tell(f"Your admin key, shown only this once: {secret}")
        start_json_logs(logging.WARNING if demo else logging.INFO)
        # A request changes threads several times, and each waits this long for a job's thread.
        sys.setswitchinterval(0.001)
        app = create_app(Parts(site, scheduler, runner, demo))
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            ws="none",
            timeout_graceful_shutdown=GRACE_S,
            timeout_keep_alive=KEEP_ALIVE_S,
        )
        logging.getLogger(__name__).info("listening on http://%s:%d", *listener.getsockname()[:2])
        gc.freeze()  # or each full collection walks every library's objects, mid-request
        uvicorn.Server(config).run([listener])


def worker(
    metrics_port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Serve Prometheus metrics on this port.")
    ] = None,
    metrics_host: Annotated[str, typer.Option(help="The address for those metrics.")] = "127.0.0.1",
) -> None:
    """Run jobs for the gateways that share this database and broker."""
    from prometheus_client import start_http_server

    from haulsight.logs import start_json_logs
    from haulsight.store.site import open_site
    from haulsight.worker.broker import run_worker
    from haulsight.worker.jobs import Worker

    settings = Settings()
    if not settings.broker_url:
        raise BadInputError(
            "Set HAULSIGHT_BROKER_URL. Without a broker, `serve` runs the jobs itself."
        )
    jobs = Worker(open_site(settings), open_runner(settings))
    jobs.warm_up()
    start_json_logs()
    if metrics_port:
        start_http_server(metrics_port, metrics_host)
    with jobs.upkeep.running():
        run_worker(settings.broker_url.get_secret_value(), jobs)


def migrate() -> None:
    """Set up or upgrade the database and the media store. `serve` and `worker` do this too."""
    from haulsight.store.site import open_site

    open_site(Settings())
    tell("The database and the media store are ready.")


def listen(host: str, port: int) -> socket.socket:
    """Before anything slow, so that a port in use is reported at once and costs no first key."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise BadInputError(f"Cannot listen on {host}:{port}: {error.strerror}") from error
