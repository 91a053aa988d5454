"""A sighting as JSON: the one form that every interface gives out."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, Field

from haulsight.freight.bodies import BodyType
from haulsight.freight.commodity import Commodity, infer_commodity
from haulsight.freight.companies import Role
from haulsight.freight.identifiers import Identifier
from haulsight.vision.sightings import Branch, Company, Direction, Sighting, clues_of

Score = Annotated[float, AfterValidator(lambda score: round(score, 3))]
Seconds = Annotated[float, AfterValidator(lambda seconds: round(seconds, 2))]
Edges = Annotated[
    tuple[int, int, int, int], Field(description="x1, y1, x2, y2 in the upright frame")
]


class CompanyResult(BaseModel):
    name: str
    confidence: Score
    role: Role | None


class LogoResult(BaseModel):
    name: str | None
    box: Edges
    score: Score
    branch: Branch
    text: str | None


class BodyResult(BaseModel):
    type: BodyType
    confidence: Score


class SightingResult(BaseModel):
    box: Edges
    score: Score
    start_s: Seconds | None = None
    end_s: Seconds | None = None
    direction: Direction | None = None
    company: CompanyResult | None
    companies: list[CompanyResult]
    logos: list[LogoResult]
    body: BodyResult | None
    identifiers: list[Identifier]
    commodity: Commodity | None

    @classmethod
    def of(cls, sighting: Sighting) -> Self:
        passage, companies = sighting.passage, company_results(sighting.companies)
        return cls(
            box=sighting.box,
            score=sighting.score,
            start_s=passage.start_s if passage else None,
            end_s=passage.end_s if passage else None,
            direction=passage.direction if passage else None,
            body=BodyResult(**vars(sighting.body)) if sighting.body else None,
            company=companies[0] if companies else None,
            companies=companies,
            logos=[LogoResult(**vars(logo)) for logo in sighting.logos],
            identifiers=list(sighting.identifiers),
            commodity=infer_commodity(
                clues_of(sighting.companies, sighting.body, sighting.identifiers)
            ),
        )


def company_results(companies: Sequence[Company]) -> list[CompanyResult]:
    return [
        CompanyResult(
            name=each.logo_class.name, confidence=each.confidence, role=each.logo_class.role
        )
        for each in companies
    ]


class FileResult(BaseModel):
    source: str
    kind: Literal["frame", "clip"]
    width: int
    height: int
    duration_s: float | None = None
    warning: str | None = None
    sightings: list[SightingResult]


class Match(BaseModel):
    name: str
    score: Score


class MatchResult(BaseModel):
    source: str
    matches: list[Match]


class FileError(BaseModel):
    source: str
    error: str
