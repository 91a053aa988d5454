"""A logo class's gallery pictures."""

import re
from datetime import datetime
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from haulsight.errors import BadInputError, NotFoundError
from haulsight.gateway.context import (
    Actor,
    CurrentParts,
    CurrentSite,
    Cursor,
    Limit,
    Page,
    RowId,
)
from haulsight.gateway.uploads import file_name
from haulsight.media.images import decode_image
from haulsight.media.pixels import Pixels
from haulsight.results import Match
from haulsight.store import audit, chores, galleries
from haulsight.store.classes import begin_catalog_change, fetch_class
from haulsight.store.rows import fetch_page
from haulsight.store.tables import GalleryPictureRow
from haulsight.store.views import View
from haulsight.vision.boxes import Box

router = APIRouter(prefix="/logos/{logo_id}/gallery")

SMALLEST_SIDE = 8


class Picture(View):
    id: int
    width: int
    height: int
    created_at: datetime


class AddedPicture(Picture):
    duplicate_of: int | None = Field(
        None, description="A picture of this class that is nearly the same"
    )
    resembles: list[Match] = Field([], description="Other classes that it could be taken for")


@router.post("", status_code=HTTPStatus.CREATED)
def add_picture(
    parts: CurrentParts,
    actor: Actor,
    logo_id: RowId,
    file: UploadFile,
    box: Annotated[
        str | None,
        Form(description="The mark's place in a whole photo", examples=["[640, 390, 1010, 560]"]),
    ] = None,
) -> AddedPicture:
    database, name = parts.site.database, file_name(file)
    with database.read() as session:
        logo_class = fetch_class(session, logo_id)
    picture = galleries.new_picture(_cut(decode_image(file.file, name), box, name), parts.runner)
    duplicate_of, resembles = galleries.compare(database, parts.runner, logo_class.name, picture)
    with database.write() as session:
        begin_catalog_change(session)
        stored = galleries.add_picture(session, fetch_class(session, logo_id), picture)
        audit.record(session, actor, "gallery.add", logo_id=logo_id, id=stored.id, file_name=name)
    return AddedPicture(
        **dict(Picture.model_validate(stored)),
        duplicate_of=duplicate_of,
        resembles=[Match(name=each.name, score=each.score) for each in resembles],
    )


@router.get("")
def list_pictures(
    site: CurrentSite, logo_id: RowId, cursor: Cursor = None, limit: Limit = 100
) -> Page[Picture]:
    with site.database.read() as session:
        query = select(GalleryPictureRow).filter_by(
            logo_class_id=fetch_class(session, logo_id).id, refused=False
        )
        rows, cursor = fetch_page(session, query, [GalleryPictureRow.id], cursor, limit)
    return Page(items=list(map(Picture.model_validate, rows)), next_cursor=cursor)


@router.get("/{picture_id}", response_class=Response)
def get_picture(site: CurrentSite, logo_id: RowId, picture_id: RowId) -> Response:
    """The picture itself, as PNG."""
    with site.database.read() as session:
        return Response(_fetch(session, logo_id, picture_id).png, media_type="image/png")


@router.delete("/{picture_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_picture(site: CurrentSite, actor: Actor, logo_id: RowId, picture_id: RowId) -> None:
    with site.database.write() as session:
        begin_catalog_change(session)
        session.delete(_fetch(session, logo_id, picture_id))
        chores.add(session, "class", [fetch_class(session, logo_id).name])
        audit.record(session, actor, "gallery.delete", logo_id=logo_id, id=picture_id)


def _fetch(session: Session, logo_id: int, picture_id: int) -> GalleryPictureRow:
    row = session.get(GalleryPictureRow, picture_id)
    if row is None or row.logo_class_id != logo_id:
        raise NotFoundError(f"Logo class {logo_id} has no picture {picture_id}")
    return row


def _cut(photo: Pixels, box: str | None, name: str) -> Pixels:
    whole = place = Box.of(photo)
    if box:
        edges = re.split(r"[\s,;]+", box.strip(" []()"))
        if len(edges) != 4 or not all(re.fullmatch(r"-?\d{1,6}(\.\d*)?", edge) for edge in edges):
            raise BadInputError("box: expected four numbers, x1, y1, x2, y2")
        place = Box.rounded(map(float, edges))
        if place.share_in(whole) < 0.9:
            raise BadInputError(
                f"box: not x1, y1, x2, y2 inside {name}, which is {whole.x2}x{whole.y2}"
            )
    if min(place.width, place.height) < SMALLEST_SIDE:
        raise BadInputError(f"{name}: a mark needs at least {SMALLEST_SIDE} pixels a side")
    return place.crop(photo)
