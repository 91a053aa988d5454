"""What the pipeline reports."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from haulsight.freight.commodity import Basis, Clues
from haulsight.freight.companies import LogoClass
from haulsight.freight.identifiers import Identifier
from haulsight.inference.runner import Floats
from haulsight.media.pixels import Pixels, shrink
from haulsight.vision.body import Body
from haulsight.vision.boxes import Box
from haulsight.vision.evidence import Evidence

Branch = Literal["text", "image", "both"]
Direction = Literal["left", "right", "toward", "away"]

PICTURE_SIDE = 480
# A body type that is less sure than this says nothing about the load.
SURE_BODY = 0.7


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
    named_by: Basis = "logo"
    cargo: tuple[str, ...] = ()  # what it declared to the FMCSA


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
    identifiers: tuple[Identifier, ...] = ()
    body: Body | None = None
    passage: Passage | None = None

    @property
    def box(self) -> Box:
        return self.views[0].box


def small_picture(frame: Pixels, truck: Box) -> Pixels:
    return shrink(truck.crop(frame), PICTURE_SIDE).copy()


def clues_of(
    companies: Sequence[Company], body: Body | None, identifiers: Sequence[Identifier]
) -> Clues:
    clues = Clues(
        body=body.type if body and body.confidence >= SURE_BODY else None,
        cargo=tuple(kind for company in companies for kind in company.cargo),
        un=tuple(each.value for each in identifiers if each.type == "un"),
    )
    if not companies:
        return clues
    first = companies[0].logo_class
    return replace(clues, naics=first.naics, role=first.role, named_by=companies[0].named_by)
