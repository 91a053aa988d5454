"""Cameras."""

from datetime import datetime
from http import HTTPStatus
from typing import Annotated
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Response
from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from haulsight.errors import ConflictError, NotFoundError
from haulsight.gateway.context import (
    Actor,
    Body,
    CurrentSite,
    Cursor,
    Limit,
    Name,
    Page,
    RowId,
)
from haulsight.media.clips import open_clip
from haulsight.media.images import decode_image, encode_jpeg
from haulsight.media.pixels import shrink
from haulsight.store import audit
from haulsight.store.cameras import name_camera, zone_of
from haulsight.store.media import UPLOAD
from haulsight.store.queue import backlog_by_camera
from haulsight.store.rows import fetch, fetch_page
from haulsight.store.sightings import reread_times
from haulsight.store.tables import CameraRow, JobRow
from haulsight.store.views import View
from haulsight.vision.sightings import Direction

router = APIRouter(prefix="/cameras")

PICTURE_SIDE = 1280

Share = Annotated[float, Field(ge=0, le=1)]
Polygon = Annotated[
    list[tuple[Share, Share]],
    Field(min_length=3, max_length=200, description="Corners as shares of width and height"),
]


class CameraChange(Body):
    name: Name = ""
    latitude: float | None = Field(None, ge=-90, le=90, examples=[29.65])
    longitude: float | None = Field(None, ge=-180, le=180, examples=[-82.39])
    time_zone: ZoneInfo | None = Field(
        None, description="An IANA name. Null means the site's.", examples=["America/New_York"]
    )
    masks: list[Polygon] = Field(
        [],
        max_length=50,
        description="Painted grey before analysis",
        examples=[[[[0, 0], [0.4, 0], [0.4, 0.1], [0, 0.1]]]],
    )
    region: Polygon | None = Field(None, description="Only trucks that stand in it are reported")
    directions: dict[Direction, Name] = Field({}, examples=[{"left": "northbound"}])


class NewCamera(CameraChange):
    name: Name = Field(examples=["i75-north-412"])


class Camera(NewCamera, View):
    id: int
    last_upload_at: datetime | None
    backlog: int = Field(0, description="Its uploads that are waiting or running")


@router.post("", status_code=HTTPStatus.CREATED)
def create_camera(site: CurrentSite, actor: Actor, body: NewCamera) -> Camera:
    with site.database.write() as session:
        row = _apply(session, CameraRow(), body)
        audit.record(session, actor, "camera.create", id=row.id, after=body)
    return Camera.model_validate(row)


@router.get("")
def list_cameras(site: CurrentSite, cursor: Cursor = None, limit: Limit = 100) -> Page[Camera]:
    with site.database.read() as session:
        rows, cursor = fetch_page(session, select(CameraRow), [CameraRow.name_key], cursor, limit)
        waiting = backlog_by_camera(session)
    cameras = [
        Camera.model_validate(row).model_copy(update={"backlog": waiting[row.id]}) for row in rows
    ]
    return Page(items=cameras, next_cursor=cursor)


@router.get("/{camera_id}")
def get_camera(site: CurrentSite, camera_id: RowId) -> Camera:
    with site.database.read() as session:
        camera = Camera.model_validate(fetch(session, CameraRow, camera_id, "camera"))
        return camera.model_copy(update={"backlog": backlog_by_camera(session)[camera_id]})


@router.get("/{camera_id}/picture", response_class=Response)
def get_picture(site: CurrentSite, camera_id: RowId) -> Response:
    """Its latest upload as a small JPEG, unmasked, to draw masks on."""
    latest = select(JobRow).filter_by(camera_id=camera_id, has_upload=True, status="done")
    with site.database.read() as session:
        job = session.scalar(latest.order_by(JobRow.captured_at.desc()).limit(1))
    if job is None:
        raise NotFoundError(f"Camera {camera_id} has no stored upload")
    with site.media.open(job.id, UPLOAD) as file:
        if job.kind == "frame":
            pixels = decode_image(file, job.file_name)
        else:
            with open_clip(file, job.file_name) as clip:
                pixels = next(clip.frames()).pixels()
    return Response(encode_jpeg(shrink(pixels, PICTURE_SIDE)), media_type="image/jpeg")


@router.patch("/{camera_id}")
def change_camera(site: CurrentSite, actor: Actor, camera_id: RowId, body: CameraChange) -> Camera:
    """A new time zone also corrects the past uploads whose times had no offset."""
    with site.database.write() as session:
        row = fetch(session, CameraRow, camera_id, "camera", lock=True)
        before = Camera.model_validate(row)
        after = Camera.model_validate(_apply(session, row, body))
        if after.time_zone != before.time_zone:
            reread_times(session, row, zone_of(row, site.settings.time_zone))
        audit.record(session, actor, "camera.change", id=row.id, before=before, after=after)
    return after


@router.delete("/{camera_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_camera(site: CurrentSite, actor: Actor, camera_id: RowId) -> None:
    """Only a camera with no uploads."""
    with site.database.write() as session:
        row = fetch(session, CameraRow, camera_id, "camera", lock=True)
        if session.scalar(select(JobRow.id).filter_by(camera_id=row.id).limit(1)):
            raise ConflictError(f"Camera {row.name!r} has uploads. Delete its jobs first.")
        audit.record(session, actor, "camera.delete", id=row.id, name=row.name)
        session.delete(row)


def _apply(session: Session, row: CameraRow, body: CameraChange) -> CameraRow:
    for field, value in body.model_dump(mode="json", exclude_unset=True, exclude={"name"}).items():
        setattr(row, field, value)
    return name_camera(session, row, body.name) if "name" in body.model_fields_set else row
