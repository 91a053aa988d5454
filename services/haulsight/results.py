"""A sighting as JSON: the one form that every interface gives out."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field

from haulsight.freight.commodity import Commodity, infer_commodity
from haulsight.freight.companies import Role
from haulsight.vision.sightings import Branch, Direction, Sighting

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
    type: str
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
    identifiers: list[Any] = []
    commodity: Commodity | None

    @classmethod
    def of(cls, sighting: Sighting) -> Self:
        classes = [company.logo_class for company in sighting.companies]
        companies = [
            CompanyResult(name=logo_class.name, confidence=company.confidence, role=logo_class.role)
            for logo_class, company in zip(classes, sighting.companies, strict=True)
        ]
        passage = sighting.passage
        return cls(
            box=sighting.box,
            score=sighting.score,
            start_s=passage.start_s if passage else None,
            end_s=passage.end_s if passage else None,
            direction=passage.direction if passage else None,
            body=BodyResult(**vars(sighting.body)) if sighting.body else None,
            company=companies[0] if companies else None,
            companies=companies,
            logos=[
                LogoResult.model_validate(logo, from_attributes=True) for logo in sighting.logos
            ],
            commodity=infer_commodity(classes[0]) if classes else None,
        )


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
