"""Choosing among sightings, for lists, exports and reports alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, TypeVar

from sqlalchemy import ColumnElement, Select, and_, or_, select
from sqlalchemy.orm import InstrumentedAttribute, aliased

from haulsight.catalog.classes import name_key
from haulsight.freight.identifiers import identifier_key
from haulsight.freight.naics import prefixes
from haulsight.store.cameras import camera_id_of
from haulsight.store.tables import SightingRow, TagRow

Query = TypeVar("Query", bound=Select[*tuple[Any, ...]])
Order = Sequence[InstrumentedAttribute[Any]]


@dataclass(frozen=True)
class Filters:
    start: datetime | None = None
    end: datetime | None = None
    camera: str | None = None
    direction: str | None = None
    company: str | None = None
    identifier: str | None = None
    unknown_mark: int | None = None
    naics: str | None = None
    sctg: str | None = None
    body: str | None = None
    without: Literal["company", "sctg"] | None = None
    reviewed: bool | None = None
    counted: bool | None = None

    def narrow(self, query: Query) -> tuple[Query, Order]:
        """The query with only the chosen sightings, and the cheapest columns that order them by
        time and id."""
        order: Order = SightingRow.seen_at, SightingRow.id
        for kind, value in (
            ("company", self.company and name_key(self.company)),
            ("identifier", self.identifier and identifier_key(self.identifier)),
            ("unknown", self.unknown_mark),
        ):
            if value is not None:
                tag = aliased(TagRow)
                own = tag.sighting_id == SightingRow.id, tag.kind == kind, tag.value == str(value)
                query, order = query.join(tag, and_(*own)), (tag.seen_at, tag.sighting_id)
        found = [
            column == value
            for column, value in (
                (SightingRow.direction, self.direction),
                (SightingRow.sctg, self.sctg),
                (SightingRow.body, self.body),
                (SightingRow.counted, self.counted),
            )
            if value is not None
        ]
        if self.start:
            found.append(order[0] >= self.start)
        if self.end:
            found.append(order[0] < self.end)
        if self.camera:
            found.append(SightingRow.camera_id == camera_id_of(self.camera))
        if self.naics:
            found.append(under_naics(self.naics))
        if self.without:
            unnamed = SightingRow.names == ""
            found.append(unnamed if self.without == "company" else SightingRow.sctg.is_(None))
        if self.reviewed is not None:
            review = SightingRow.review
            found.append(review.is_not(None) if self.reviewed else review.is_(None))
        return query.where(*found), order

    def sightings(self) -> tuple[Select[SightingRow], Order]:
        return self.narrow(select(SightingRow))


def under_naics(code: str) -> ColumnElement[bool]:
    """As ranges, which an index serves under any collation. A ranged sector's own code sorts
    unpredictably, so it is named."""
    ranges = (SightingRow.naics.between(each, each.ljust(6, "9")) for each in prefixes(code))
    return and_(
        or_(SightingRow.naics == code, *ranges),
        or_(SightingRow.naics == code, SightingRow.naics.not_like("%-%")),
    )
