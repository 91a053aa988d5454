"""What the pipeline reports."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from haulsight.freight.companies import LogoClass
from haulsight.inference.runner import Floats
from haulsight.media.pixels import Pixels, shrink
from haulsight.vision.boxes import Box
from haulsight.vision.evidence import Evidence

Branch = Literal["text", "image", "both"]
Direction = Literal["left", "right", "toward", "away"]

PICTURE_SIDE = 480


@dataclass(frozen=True)
class Logo:
    name: str | None
    box: Box
    score: float
    branch: Branch
    text: str | None = None


@dataclass(frozen=True)
class Company:
    logo_class: LogoClass
    confidence: float


@dataclass(frozen=True)
class Body:
    type: Literal["van"]
    confidence: float


class Fix(NamedTuple):
    """A place where the detector saw a vehicle in a clip."""

    time: float
    box: Box
    score: float


@dataclass(frozen=True, eq=False)
class Passage:
    """A truck's way through a clip."""

    fixes: tuple[Fix, ...]
    start_s: float
    end_s: float
    direction: Direction | None
    first_look: Floats
    last_look: Floats


@dataclass(frozen=True, eq=False)
class Sighting:
    frame: Box
    score: float
    picture: Pixels  # the truck, small
    views: tuple[Evidence, ...]  # the one that `box` and `picture` come from is first
    logos: tuple[Logo, ...]
    companies: tuple[Company, ...]  # the one that says most about the load is first
    body: Body | None = None
    passage: Passage | None = None

    @property
    def box(self) -> Box:
        return self.views[0].box


def small_picture(frame: Pixels, truck: Box) -> Pixels:
    return shrink(truck.crop(frame), PICTURE_SIDE).copy()
