"""Taking an upload in as a job, and deleting one."""

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import BinaryIO
from uuid import uuid4

from sqlalchemy import select
from sqlalchemy.orm import Session

from haulsight.catalog.classes import name_key
from haulsight.errors import BadInputError, QueueFullError
from haulsight.media.opening import sha256_of
from haulsight.store import audit
from haulsight.store.cameras import camera_called, in_zone, zone_of
from haulsight.store.database import take_turn
from haulsight.store.media import UPLOAD
from haulsight.store.passages import delete_with_sightings
from haulsight.store.queue import backlog
from haulsight.store.rows import fetch
from haulsight.store.site import Site
from haulsight.store.tables import JobKind, JobRow, now

# A camera whose clock was never set reports its factory date, which is no time at all.
EARLIEST_FILE_YEAR, LATEST_FILE_YEAR = 2001, 2099


@dataclass(frozen=True)
class Upload:
    kind: JobKind
    content: BinaryIO
    file_name: str
    camera: str | None
    captured_at: datetime | None
    file_time: datetime | None
    idempotency_key: str | None


def accept(site: Site, upload: Upload) -> JobRow:
    """Store the file, then its job. A repeated idempotency key gives the first job back."""
    sha256 = sha256_of(upload.content)
    with site.database.read() as session:
        if earlier := _repeated(session, upload, sha256):
            return earlier
        if backlog(session, upload.kind).count >= site.settings.max_queued:
            raise QueueFullError(f"{site.settings.max_queued:,} {upload.kind}s are already waiting")
    job_id = uuid4().hex
    site.media.put(job_id, UPLOAD, upload.content)
    # If the commit fails the file is left: the commit may have landed although its answer was lost.
    with site.database.write() as session:
        if upload.idempotency_key:
            take_turn(session, upload.idempotency_key)
        job = _repeated(session, upload, sha256) or _add_job(session, site, upload, job_id, sha256)
    if job.id != job_id:
        site.media.delete(job_id)
    return job


def find_by_key(session: Session, camera: str | None, idempotency_key: str) -> JobRow | None:
    return session.scalar(
        select(JobRow).filter_by(idempotency_digest=_scoped(camera, idempotency_key))
    )


def delete_job(site: Site, actor: str, job_id: str) -> None:
    """Media first: if that fails, the job is still there to be deleted again."""
    with site.database.read() as session:
        fetch(session, JobRow, job_id, "job")
    site.media.delete(job_id)
    with site.database.write() as session:
        job = fetch(session, JobRow, job_id, "job", lock=True)
        audit.record(session, actor, "job.delete", id=job.id, file_name=job.file_name)
        delete_with_sightings(session, job)
    site.media.delete(job_id)  # what a worker wrote meanwhile


def _scoped(camera: str | None, idempotency_key: str) -> str:
    """Keys are per camera, since cameras that count their frames all start from one."""
    return hashlib.sha256(
        json.dumps([name_key(camera or ""), idempotency_key]).encode()
    ).hexdigest()


def _repeated(session: Session, upload: Upload, sha256: str) -> JobRow | None:
    if not upload.idempotency_key:
        return None
    job = find_by_key(session, upload.camera, upload.idempotency_key)
    if job and job.sha256 != sha256:
        raise BadInputError(f"{upload.file_name}: its Idempotency-Key was used for another file")
    return job


def _add_job(session: Session, site: Site, upload: Upload, job_id: str, sha256: str) -> JobRow:
    camera = camera_called(session, upload.camera) if upload.camera else None
    job = JobRow(
        id=job_id, kind=upload.kind, camera=camera, file_name=upload.file_name, sha256=sha256
    )
    if upload.idempotency_key:
        job.idempotency_digest = _scoped(upload.camera, upload.idempotency_key)
    if upload.captured_at:
        time, job.time_source = upload.captured_at, "captured_at"
    elif upload.file_time and EARLIEST_FILE_YEAR <= upload.file_time.year <= LATEST_FILE_YEAR:
        time, job.time_source = upload.file_time, "file"
    else:
        time, job.time_source = now(), "arrival"
    job.wall_time = None if time.tzinfo else time
    job.captured_at = in_zone(time, zone_of(camera, site.settings.time_zone)).astimezone(UTC)
    if camera:
        camera.last_upload_at = now()
    session.add(job)
    return job
