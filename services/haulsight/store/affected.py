"""Finding the past sightings that a change to some classes may rename. Too many is harmless."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from rapidfuzz import fuzz, process
from sqlalchemy import Select, or_, select
from sqlalchemy.orm import Session

from haulsight.catalog.classes import name_key
from haulsight.freight.companies import LogoClass
from haulsight.inference.models import MARK_DESCRIBER
from haulsight.store.evidence import unpack
from haulsight.store.galleries import described_pictures
from haulsight.store.tables import MarkRow, SightingRow, TagRow
from haulsight.vision.index import Index
from haulsight.vision.logos.head import mark_head
from haulsight.vision.text.spellings import telling_parts

# With more classes than this, naming everything again is quicker than searching for each.
MOST_CLASSES = 200
ROWS_AT_ONCE = 20_000
# Both lie below anything that could be a match.
LEAST_TEXT_LIKENESS, LEAST_MARK_LIKENESS = 74, 0.35
# Shorter lettering is padded, or it would be looked for inside the name.
PADDED_LENGTH = 24


def affected_by(session: Session, index: Index, names: Collection[str]) -> set[int]:
    if len(names) > MOST_CLASSES:
        described = session.scalars(select(MarkRow.sighting_id))
        lettered = select(SightingRow.id).where(
            (SightingRow.lettering != "") | (SightingRow.names != "")
        )
        return {*described, *session.scalars(lettered)}
    classes = [index.classes.get(name) or LogoClass(name) for name in names]
    numbers = [number for each in classes for number in each.usdot]
    prefixes = (
        TagRow.value.startswith(prefix) for each in classes for prefix in each.container_prefixes
    )
    tagged = select(TagRow.sighting_id).where(
        ((TagRow.kind == "company") & TagRow.value.in_(map(name_key, names)))
        | ((TagRow.kind == "identifier") & or_(TagRow.value.in_(numbers), *prefixes))
    )
    pictured = index.gallery.names.intersection(names)
    return {
        *session.scalars(tagged),
        *_by_lettering(session, classes),
        *_by_look(session, pictured),
    }


def with_identifiers(session: Session) -> set[int]:
    return set(session.scalars(select(TagRow.sighting_id).filter_by(kind="identifier")))


def _by_lettering(session: Session, classes: Sequence[LogoClass]) -> Iterator[int]:
    parts = list({part for each in classes for part in telling_parts([each.name, *each.aliases])})
    # One wrong letter in a short name makes it another.
    least = np.array([100 if len(part) <= 4 else LEAST_TEXT_LIKENESS for part in parts])[:, None]
    query = select(SightingRow.id, SightingRow.lettering).where(SightingRow.lettering != "")
    for rows in _batches(session, query) if parts else ():
        letterings = [lettering.ljust(PADDED_LENGTH) for _, lettering in rows]
        scores = process.cdist(
            parts, letterings, scorer=fuzz.partial_ratio, score_cutoff=least.min()
        )
        yield from (rows[place][0] for place in np.flatnonzero((scores >= least).any(0)).tolist())


def _by_look(session: Session, names: Collection[str]) -> Iterator[int]:
    if not names:
        return
    head = mark_head()
    own = head.project(
        np.array([row for _, name, row in described_pictures(session) if name in names]).reshape(
            -1, len(head.mean)
        )
    )
    query = select(MarkRow.sighting_id, MarkRow.descriptor).filter_by(tag=MARK_DESCRIBER.tag)
    for rows in _batches(session, query):
        marks = head.project(unpack(b"".join(row[1] for row in rows)).reshape(len(rows), -1))
        alike = (marks @ own.T >= LEAST_MARK_LIKENESS).any(1)
        yield from (rows[place][0] for place in np.flatnonzero(alike).tolist())


def _batches(session: Session, query: Select[int, Any]) -> Iterator[Sequence[Any]]:
    return session.execute(query.execution_options(yield_per=ROWS_AT_ONCE)).partitions()
