"""Jobs: one for each upload."""

from datetime import datetime
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Path
from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from haulsight.errors import ConflictError
from haulsight.gateway.cameras import CameraName
from haulsight.gateway.context import Actor, CurrentSite, Cursor, Limit, Name, Page, View
from haulsight.gateway.sightings import StoredSighting
from haulsight.store import audit, queue, uploads
from haulsight.store.cameras import camera_id_of
from haulsight.store.rows import fetch, fetch_page
from haulsight.store.site import Site
from haulsight.store.tables import JobKind, JobRow, JobStatus, SightingRow, TimeSource

router = APIRouter(prefix="/jobs")

JobId = Annotated[Name, Path()]


class JobSummary(View):
    id: str
    kind: JobKind
    status: JobStatus
    progress: float
    error: str | None
    warning: str | None = Field(description="Where a clip that was only partly readable stopped")
    file_name: str
    camera: CameraName
    captured_at: datetime
    time_source: TimeSource = Field(description="Where `captured_at` came from")
    created_at: datetime
    finished_at: datetime | None
    width: int | None
    height: int | None
    duration_s: float | None


class Job(JobSummary):
    sightings: list[StoredSighting] = Field(default_factory=list)


def job_view(session: Session, row: JobRow) -> Job:
    job = Job.model_validate(row)
    if row.status == "done":
        rows = session.scalars(
            select(SightingRow).filter_by(job_id=row.id).order_by(SightingRow.id)
        )
        job.sightings = list(map(StoredSighting.of_row, rows))
    return job


def read_job(site: Site, job_id: str) -> Job:
    with site.database.read() as session:
        return job_view(session, fetch(session, JobRow, job_id, "job"))


@router.get("")
def list_jobs(
    site: CurrentSite,
    status: JobStatus | None = None,
    camera: Name | None = None,
    cursor: Cursor = None,
    limit: Limit = 100,
) -> Page[JobSummary]:
    """The newest first."""
    query = select(JobRow)
    if status:
        query = query.filter_by(status=status)
    if camera:
        query = query.where(JobRow.camera_id == camera_id_of(camera))
    with site.database.read() as session:
        order = JobRow.created_at, JobRow.id
        rows, cursor = fetch_page(session, query, order, cursor, limit, descending=True)
    return Page(items=list(map(JobSummary.model_validate, rows)), next_cursor=cursor)


@router.get("/{job_id}")
def get_job(site: CurrentSite, job_id: JobId) -> Job:
    return read_job(site, job_id)


@router.delete("/{job_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_job(site: CurrentSite, actor: Actor, job_id: JobId) -> None:
    """Remove the upload, its sightings and their pictures."""
    uploads.delete_job(site, actor, job_id)


@router.post("/{job_id}/retry", status_code=HTTPStatus.ACCEPTED)
def retry_job(site: CurrentSite, actor: Actor, job_id: JobId) -> Job:
    """Queue a failed job again."""
    with site.database.write() as session:
        job = fetch(session, JobRow, job_id, "job", lock=True)
        if job.status != "failed":
            raise ConflictError(f"Job {job_id} is {job.status}, not failed")
        queue.start_over(job)
        audit.record(session, actor, "job.retry", id=job.id)
    return Job.model_validate(job)
