"""Sending frames and clips."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Header, Path, Query, Response, UploadFile
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from haulsight.errors import NotFoundError
from haulsight.gateway.context import Body, CurrentParts, CurrentSite, Name, Parts, Time
from haulsight.gateway.jobs import read_job
from haulsight.media.clips import inspect_clip
from haulsight.media.images import inspect_image
from haulsight.store.tables import JobKind
from haulsight.store.uploads import Upload, accept, find_by_key
from haulsight.store.views import Job, job_view
from haulsight.worker.scheduler import KINDS

log = logging.getLogger(__name__)
router = APIRouter()

KEY_LENGTH = 255
FIRST_POLL_S, SLOWEST_POLL_S = 0.015, 0.5

Wait = Annotated[float, Query(ge=0, le=600, description="Seconds to wait for the job to finish")]
IdempotencyKey = Annotated[
    str | None, Header(max_length=KEY_LENGTH, description="Repeat it to get the same job back")
]
_FINISHED: dict[int | str, dict[str, Any]] = {
    200: {"model": Job, "description": "Finished in time"}
}


class UploadForm(Body):
    file: UploadFile
    camera: Name | None = Field(None, examples=["i75-north-412"])
    captured_at: Time | Literal[""] | None = Field(
        None,
        description="Read in the camera's zone if it has no offset",
        examples=["2027-01-02T08:15:00-05:00"],
    )


Fields = Annotated[UploadForm, Form(media_type="multipart/form-data")]


def file_name(file: UploadFile) -> str:
    return "".join(filter(str.isprintable, file.filename or ""))[-255:] or "the upload"


def _endpoint(kind: JobKind) -> Callable[..., Awaitable[Job]]:
    async def send(
        parts: CurrentParts,
        response: Response,
        form: Fields,
        wait: Wait = 0,
        idempotency_key: IdempotencyKey = None,
    ) -> Job:
        job = await run_in_threadpool(_store, parts, kind, form, idempotency_key)
        return await _answer(parts, response, job, wait)

    return send


for each in KINDS:
    router.post(
        f"/{each}s", name=f"send_{each}", status_code=HTTPStatus.ACCEPTED, responses=_FINISHED
    )(_endpoint(each))


@router.get("/uploads/{idempotency_key}")
def find_upload(
    site: CurrentSite,
    idempotency_key: Annotated[str, Path(max_length=KEY_LENGTH)],
    camera: Name | None = None,
) -> Job:
    """The job that an `Idempotency-Key` made, so that a client need not send a file to find out."""
    with site.database.read() as session:
        if job := find_by_key(session, camera, idempotency_key):
            return job_view(session, job)
    raise NotFoundError("No upload has that key")


def _store(parts: Parts, kind: JobKind, form: UploadForm, idempotency_key: str | None) -> Job:
    name, content = file_name(form.file), form.file.file
    file_time = (inspect_clip if kind == "clip" else inspect_image)(content, name)
    camera = (form.camera or "").strip() or None
    upload = Upload(
        kind, content, name, camera, form.captured_at or None, file_time, idempotency_key
    )
    job = accept(parts.site, upload)
    parts.scheduler.wake(kind)
    log.info("upload stored", extra={"job_id": job.id, "camera": camera})
    return read_job(parts.site, job.id) if job.status == "done" else Job.model_validate(job)


async def _answer(parts: Parts, response: Response, job: Job, wait: float) -> Job:
    started = time.monotonic()
    while not job.finished_at and wait:
        # Asked for before the job is read, so that its end cannot fall between the two.
        news = parts.scheduler.news_of(job.id)
        job = await run_in_threadpool(read_job, parts.site, job.id)
        waited = time.monotonic() - started
        if job.finished_at or waited >= wait:
            break
        longest = min(SLOWEST_POLL_S, wait - waited)
        if news:
            await asyncio.wait([asyncio.wrap_future(news)], timeout=longest)
        else:
            await asyncio.sleep(min(max(FIRST_POLL_S, waited / 20), longest))
    response.headers["Location"] = f"/v1/jobs/{job.id}"
    if wait and job.finished_at:
        response.status_code = HTTPStatus.OK
    return job
