"""Removing old uploads and evidence pictures, if an admin has asked for it.

Only the objects of jobs that this database lists are ever deleted, by their random ids. So an
empty or wrong database deletes nothing from a media store.
"""

from datetime import timedelta

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from haulsight.store.media import EVIDENCE, UPLOAD
from haulsight.store.site import Site
from haulsight.store.tables import JobRow, RetentionRow, now

BATCH = 200
KINDS = {"uploads": (UPLOAD, JobRow.has_upload), "evidence": (EVIDENCE, JobRow.has_evidence)}


def retention_days(session: Session) -> dict[str, int]:
    return {row.kind: row.days for row in session.scalars(select(RetentionRow))}


def clean_up(site: Site) -> bool:
    """One batch of each kind. Age counts from arrival, so an old archive is not lost at once."""
    with site.database.read() as session:
        limits = retention_days(session)
    removed = False
    for kind, days in limits.items():
        name, kept = KINDS[kind]
        old = (
            kept.is_(True),
            JobRow.created_at < now() - timedelta(days=days),
            JobRow.finished_at.is_not(None),
        )
        with site.database.read() as session:
            ids = session.scalars(select(JobRow.id).where(*old).limit(BATCH)).all()
        for job_id in ids:
            site.media.delete(job_id, [name])
        if ids:
            with site.database.write() as session:
                session.execute(update(JobRow).where(JobRow.id.in_(ids)).values({kept: False}))
            removed = True
    return removed
