"""The site's NAICS-to-SCTG mapping: the built-in table under the admins' entries."""

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from haulsight.freight.commodity import DEFAULT_MAPPING, SctgMapping, load_of
from haulsight.freight.naics import lineage
from haulsight.store import audit
from haulsight.store.classes import begin_catalog_change
from haulsight.store.tables import NaicsMappingRow, SightingRow


def site_mapping(session: Session) -> SctgMapping:
    entries = {row.naics: row.sctg for row in session.scalars(select(NaicsMappingRow))}
    return {**DEFAULT_MAPPING, **entries}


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
    mapping = site_mapping(session)
    for code, role in session.execute(select(SightingRow.naics, SightingRow.role).distinct()).all():
        if code and changed in lineage(code):
            alike = update(SightingRow).filter_by(naics=code, role=role)
            session.execute(alike.values(sctg=load_of(code, role, mapping)))
