"""The site's NAICS-to-SCTG mapping: the built-in table under the admins' entries."""

from sqlalchemy import delete, or_, select, update
from sqlalchemy.orm import Session

from haulsight.freight.commodity import DEFAULT_MAPPING, SctgMapping
from haulsight.freight.naics import successors
from haulsight.store import audit, chores
from haulsight.store.classes import begin_catalog_change
from haulsight.store.filters import under_naics
from haulsight.store.sightings import CLUES, commodity_columns
from haulsight.store.tables import NaicsMappingRow, NaicsTextRow, SightingRow


def site_mapping(session: Session) -> SctgMapping:
    entries = {row.naics: row.sctg for row in session.scalars(select(NaicsMappingRow))}
    return {**DEFAULT_MAPPING, **entries}


def imported_matches(session: Session, query: str) -> list[str]:
    """The 2022 codes behind a 2017 code, or behind imported titles and descriptions."""
    text = query.strip()
    if len(text) < 4 or text.isdigit():
        return successors(text)
    columns = NaicsTextRow.title, NaicsTextRow.description
    holds = or_(*(each.icontains(text, autoescape=True) for each in columns))
    return [
        now
        for code in session.scalars(select(NaicsTextRow.code).where(holds))
        for now in successors(code)
    ]


def set_mapping(session: Session, actor: str, code: str, sctg: str | None) -> None:
    begin_catalog_change(session)
    session.merge(NaicsMappingRow(naics=code, sctg=sctg))
    audit.record(session, actor, "mapping.set", naics=code, sctg=sctg)
    _update_sightings(session, code)


def reset_mapping(session: Session, actor: str, code: str) -> None:
    begin_catalog_change(session)
    session.execute(delete(NaicsMappingRow).filter_by(naics=code))
    audit.record(session, actor, "mapping.reset", naics=code)
    _update_sightings(session, code)


def _update_sightings(session: Session, changed: str) -> None:
    mapping, affected = site_mapping(session), under_naics(changed)
    for clues in session.scalars(select(SightingRow.clues).where(affected).distinct()).all():
        read = CLUES.validate_json(clues)
        alike = update(SightingRow).filter_by(naics=read.naics, clues=clues)
        session.execute(alike.values(commodity_columns(read, mapping)))
    chores.counts_changed(
        session, session.scalars(select(SightingRow.quarter).where(affected).distinct())
    )
