"""Cameras, and reading times in their zones."""

from datetime import datetime
from zoneinfo import ZoneInfo

from sqlalchemy import ScalarSelect, select
from sqlalchemy.orm import Session

from haulsight.catalog.classes import clean_name, name_key
from haulsight.errors import ConflictError
from haulsight.store.database import take_turn
from haulsight.store.tables import CameraRow
from haulsight.vision.scene import WHOLE_PICTURE, Scene


def find_camera(session: Session, name: str) -> CameraRow | None:
    return session.scalar(select(CameraRow).filter_by(name_key=name_key(name)))


def camera_id_of(name: str) -> ScalarSelect[int]:
    return select(CameraRow.id).filter_by(name_key=name_key(name)).correlate(None).scalar_subquery()


def camera_called(session: Session, name: str) -> CameraRow:
    """A camera is registered by its first upload, so that a new one loses nothing."""
    if camera := find_camera(session, name):
        return camera
    take_turn(session, "cameras")
    return find_camera(session, name) or name_camera(session, CameraRow(), name)


def name_camera(session: Session, camera: CameraRow, name: str) -> CameraRow:
    take_turn(session, "cameras")
    other = find_camera(session, name)
    if other and other is not camera:
        raise ConflictError(f"Camera {other.id} is already called {other.name!r}")
    camera.name, camera.name_key = clean_name(name), name_key(name)
    session.add(camera)
    session.flush()
    return camera


def zone_of(camera: CameraRow | None, default: ZoneInfo) -> ZoneInfo:
    return ZoneInfo(camera.time_zone) if camera and camera.time_zone else default


def in_zone(time: datetime, zone: ZoneInfo) -> datetime:
    return time if time.tzinfo else time.replace(tzinfo=zone)


def scene_of(camera: CameraRow | None) -> Scene:
    return Scene(camera.masks, camera.region) if camera else WHOLE_PICTURE
