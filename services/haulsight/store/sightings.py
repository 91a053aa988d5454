"""Writing sightings and reading them back."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

from sqlalchemy import select
from sqlalchemy.orm import Session

from haulsight.catalog.classes import name_key
from haulsight.freight.commodity import Commodity, SctgMapping, load_of
from haulsight.results import SightingResult
from haulsight.store.cameras import in_zone
from haulsight.store.evidence import Record
from haulsight.store.tables import CameraRow, JobRow, SightingCompanyRow, SightingRow

QUARTER_S = 900


def add_sightings(
    session: Session, job: JobRow, records: Sequence[Record], mapping: SctgMapping
) -> None:
    for record in records:
        result, company = record.result, record.result.company
        row = SightingRow(
            job_id=job.id,
            camera_id=job.camera_id,
            passage_id=uuid4().hex,
            confidence=company.confidence if company else 0,
            naics=result.commodity and result.commodity.naics,
            role=company and company.role,
            body=result.body and result.body.type,
            result=result.model_dump(mode="json", exclude={"commodity"}),
            evidence=record.evidence,
            companies=[
                SightingCompanyRow(name=each.name, name_key=name_key(each.name))
                for each in result.companies
            ],
        )
        row.sctg = row.naics and load_of(row.naics, row.role, mapping)
        set_time(row, job.captured_at + timedelta(seconds=result.start_s or 0))
        session.add(row)


def set_time(row: SightingRow, seen_at: datetime) -> None:
    row.seen_at, row.quarter = seen_at, int(seen_at.timestamp() // QUARTER_S)


def as_result(row: SightingRow) -> SightingResult:
    """The commodity comes from the columns, which follow later changes to the mapping."""
    commodity = Commodity.of(row.naics, row.sctg) if row.naics else None
    return SightingResult.model_validate(row.result | {"commodity": commodity})


def reread_times(session: Session, camera: CameraRow, zone: ZoneInfo) -> None:
    """Read again, in a corrected zone, every time that this camera sent without an offset."""
    local = JobRow.camera_id == camera.id, JobRow.wall_time.is_not(None)
    shifts = {}
    for job in session.scalars(select(JobRow).where(*local).with_for_update(of=JobRow)):
        assert job.wall_time
        shifts[job.id] = in_zone(job.wall_time, zone) - job.captured_at
        job.captured_at += shifts[job.id]
    for sighting in session.scalars(select(SightingRow).join(JobRow).where(*local)):
        set_time(sighting, sighting.seen_at + shifts[sighting.job_id])
