"""A flat map of the galleries, which shows the classes that get confused."""

import numpy as np
from fastapi import APIRouter
from pydantic import BaseModel, Field

from haulsight.gateway.context import CurrentSite, Page
from haulsight.store.galleries import RESEMBLING, described_pictures
from haulsight.vision.logos.head import mark_head

router = APIRouter(prefix="/gallery-map")

MOST_PICTURES = 2000


class Point(BaseModel):
    picture_id: int
    name: str
    x: float
    y: float
    confused_with: str | None = Field(description="Another class that the picture resembles")


@router.get("")
def gallery_map(site: CurrentSite) -> Page[Point]:
    """The latest 2,000 pictures, along their descriptors' two principal directions."""
    with site.database.read() as session:
        pictures = described_pictures(session, latest=MOST_PICTURES)
    if not pictures:
        return Page(items=[])
    ids, names, descriptors = zip(*pictures, strict=True)
    rows, owners = (
        mark_head().project(np.array(descriptors)),
        np.unique(names, return_inverse=True)[1],
    )
    centred = rows - rows.mean(0)
    places = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -2:]
    likeness = np.where(owners[:, None] == owners, 0, rows @ rows.T)
    rivals = [names[row.argmax()] if row.max() >= RESEMBLING else None for row in likeness]
    points = zip(ids, names, places.round(3).tolist(), rivals, strict=True)
    return Page(
        items=[
            Point(picture_id=id_, name=name, x=x, y=y, confused_with=rival)
            for id_, name, (y, x), rival in points
        ]
    )
