"""Liveness, readiness and metrics."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http import HTTPStatus
from typing import get_args

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from sqlalchemy import select

from haulsight.errors import UnavailableError
from haulsight.gateway.access import presented_key
from haulsight.gateway.context import CurrentParts, CurrentSite
from haulsight.gateway.problems import problem
from haulsight.inference.models import MODELS
from haulsight.store import chores
from haulsight.store.classes import catalog_revision
from haulsight.store.queue import backlog
from haulsight.store.site import Site
from haulsight.store.tables import CameraRow, ChoreKind, now
from haulsight.worker.scheduler import KINDS

log = logging.getLogger(__name__)
router = APIRouter()


@router.get("/healthz")
async def alive() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/readyz", response_model=dict[str, str])
def ready(parts: CurrentParts) -> Response | dict[str, str]:
    """503 if uploads cannot be stored. With only the broker or Triton away they still can, so the
    answer is 200 with the status `degraded`."""
    site = parts.site

    def check_database() -> None:
        with site.database.read() as session:
            catalog_revision(session)

    states = {"database": _state(check_database), "media": _state(site.media.check)}
    if down := [part for part, state in states.items() if state != "ok"]:
        return problem(HTTPStatus.SERVICE_UNAVAILABLE, f"Out of reach: {', '.join(down)}")
    if parts.refusals.are_recent:
        return problem(HTTPStatus.SERVICE_UNAVAILABLE, "The last upload could not be stored")
    if site.settings.broker_url:
        states["broker"] = _state(parts.scheduler.check)
    if site.settings.triton_url:
        states["triton"] = _state(lambda: parts.runner.prepare(*MODELS))
    return {"status": "degraded" if "down" in states.values() else "ok", **states}


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(request: Request, site: CurrentSite) -> Response:
    """Prometheus metrics. Those that name cameras are given only with a read or admin key."""
    key = presented_key(request, site)
    text = generate_latest() + generate_latest(
        _Stored(site, key is not None and key.role != "ingest")
    )
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


def _state(check: Callable[[], None]) -> str:
    try:
        check()
    except UnavailableError as error:
        log.warning("%s", error)
        return "down"
    return "ok"


@dataclass(frozen=True)
class _Stored:
    """Metrics read from the database, so that every gateway reports the same."""

    site: Site
    with_cameras: bool

    def collect(self) -> Iterator[Metric]:
        depth = GaugeMetricFamily("haulsight_queue_depth", "Jobs waiting", labels=["kind"])
        age = GaugeMetricFamily("haulsight_queue_age_seconds", "The longest wait", labels=["kind"])
        last = GaugeMetricFamily(
            "haulsight_camera_last_upload_timestamp_seconds", "The latest upload", labels=["camera"]
        )
        behind = GaugeMetricFamily("haulsight_chores", "Upkeep waiting", labels=["kind"])
        with self.site.database.read() as session:
            for chore in get_args(ChoreKind):
                behind.add_metric([chore], chores.waiting(session, chore))
            for kind in KINDS:
                waiting = backlog(session, kind)
                depth.add_metric([kind], waiting.count)
                age.add_metric(
                    [kind], (now() - waiting.oldest).total_seconds() if waiting.oldest else 0
                )
            for camera in session.scalars(select(CameraRow)) if self.with_cameras else ():
                if camera.last_upload_at:
                    last.add_metric([camera.name], camera.last_upload_at.timestamp())
        yield from (depth, age, last, behind)
