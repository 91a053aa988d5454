"""Jobs: one for each upload."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Path
from sqlalchemy import select

from haulsight.errors import ConflictError
from haulsight.gateway.context import Actor, CurrentSite, Cursor, Limit, Name, Page
from haulsight.store import audit, queue, uploads
from haulsight.store.cameras import camera_id_of
from haulsight.store.rows import fetch, fetch_page
from haulsight.store.site import Site
from haulsight.store.tables import JobRow, JobStatus
from haulsight.store.views import Job, JobSummary, job_view

router = APIRouter(prefix="/jobs")

JobId = Annotated[Name, Path()]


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
        if not job.has_upload:
            raise ConflictError(f"Retention has removed the upload of job {job_id}")
        queue.start_over(job)
        audit.record(session, actor, "job.retry", id=job.id)
    return Job.model_validate(job)
