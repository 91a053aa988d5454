"""Stored jobs and sightings as the API and the webhooks give them out."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from haulsight.results import SightingResult
from haulsight.store.pictures import picture_names
from haulsight.store.sightings import as_result
from haulsight.store.tables import CameraRow, JobKind, JobRow, JobStatus, SightingRow, TimeSource

CameraName = Annotated[
    str | None, BeforeValidator(lambda value: value.name if isinstance(value, CameraRow) else value)
]


class View(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class StoredSighting(SightingResult):
    id: int
    job_id: str
    camera: str | None
    seen_at: datetime
    direction_name: str | None = Field(description="The camera's name for `direction`")
    passage_id: str = Field(description="Shared by one truck's sightings in neighbouring uploads")
    counted: bool = Field(description="Whether this one stands for its passage in the counts")
    reviewed: bool = Field(description="Whether a person has confirmed or corrected it")
    pictures: list[str] = Field(description="The paths of the truck's picture and each mark's")

    @classmethod
    def of_row(cls, row: SightingRow) -> Self:
        return cls(
            **dict(as_result(row)),
            id=row.id,
            job_id=row.job_id,
            camera=row.camera and row.camera.name,
            seen_at=row.seen_at,
            direction_name=row.camera and row.camera.directions.get(row.direction or ""),
            passage_id=row.passage_id,
            counted=row.counted,
            reviewed=row.review is not None,
            pictures=[f"/v1/sightings/{row.id}/pictures/{name}" for name in picture_names(row)],
        )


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
