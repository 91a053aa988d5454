"""What the pipeline reports."""

from dataclasses import dataclass
from typing import Literal

from haulsight.freight.companies import LogoClass
from haulsight.media.pixels import Pixels
from haulsight.vision.boxes import Box
from haulsight.vision.evidence import Evidence

Branch = Literal["text", "image", "both"]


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


@dataclass(frozen=True, eq=False)
class Sighting:
    score: float
    picture: Pixels  # the truck, small
    evidence: Evidence
    logos: tuple[Logo, ...]
    companies: tuple[Company, ...]  # the one that says most about the load comes first

    @property
    def box(self) -> Box:
        return self.evidence.box
