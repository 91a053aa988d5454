"""Choosing among sightings, for lists and reports alike."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, or_, select

from haulsight.catalog.classes import name_key
from haulsight.freight.naics import prefixes
from haulsight.store.cameras import camera_id_of
from haulsight.store.tables import SightingCompanyRow, SightingRow


@dataclass(frozen=True)
class Filters:
    start: datetime | None = None
    end: datetime | None = None
    camera: str | None = None
    company: str | None = None
    naics: str | None = None
    sctg: str | None = None
    body: str | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        found = []
        if self.start:
            found.append(SightingRow.seen_at >= self.start)
        if self.end:
            found.append(SightingRow.seen_at < self.end)
        if self.camera:
            found.append(SightingRow.camera_id == camera_id_of(self.camera))
        if self.company:
            named = select(SightingCompanyRow.sighting_id).filter_by(
                name_key=name_key(self.company)
            )
            found.append(SightingRow.id.in_(named.correlate(None)))
        if self.naics:
            found.append(or_(*map(SightingRow.naics.startswith, prefixes(self.naics))))
        if self.sctg:
            found.append(SightingRow.sctg == self.sctg)
        if self.body:
            found.append(SightingRow.body == self.body)
        return found
