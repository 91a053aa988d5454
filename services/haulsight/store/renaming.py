"""Naming past sightings again from their stored evidence, after the catalog has changed."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from haulsight.errors import NotFoundError
from haulsight.inference.runner import Runner
from haulsight.results import LogoResult, SightingResult, company_results
from haulsight.store import chores
from haulsight.store.affected import affected_by, with_identifiers
from haulsight.store.evidence import Descriptors, load_descriptors, restore_views
from haulsight.store.mappings import site_mapping
from haulsight.store.passages import recount_passage
from haulsight.store.reviews import reviewed_naming
from haulsight.store.sightings import CLUES, Naming, fetch_sightings, set_names
from haulsight.store.site import Site
from haulsight.store.tables import SightingRow
from haulsight.vision.body import Body
from haulsight.vision.boxes import Box
from haulsight.vision.evidence import Evidence
from haulsight.vision.index import Index
from haulsight.vision.naming import Names, name_views
from haulsight.vision.sightings import Logo, clues_of
from haulsight.vision.voting import vote

BATCH = 250
QUEUED_AT_ONCE = 20_000


def changed_classes(session: Session) -> tuple[dict[int, str], dict[int, str]]:
    """Read before the index is fetched, so that the index holds every change that is listed."""
    return chores.pending(session, "class", 1_000_000), chores.pending(session, "census", 100)


def queue_affected(
    site: Site, index: Index, classes: dict[int, str], census: dict[int, str]
) -> None:
    with site.database.read() as session:
        found = affected_by(session, index, set(classes.values())) if classes else set()
        found |= with_identifiers(session) if census else set()
    latest_first, seen = sorted(found, reverse=True), [*classes, *census]
    for start in range(0, len(found), QUEUED_AT_ONCE):
        with site.database.write() as session:
            chores.add(session, "name", latest_first[start : start + QUEUED_AT_ONCE])
    for start in range(0, len(seen), QUEUED_AT_ONCE):
        with site.database.write() as session:
            chores.strike(session, seen[start : start + QUEUED_AT_ONCE])


def rename(site: Site, runner: Runner, index: Index, entries: dict[int, str]) -> None:
    ids = sorted(set(map(int, entries.values())))
    with site.database.read() as session:
        rows = fetch_sightings(session, ids)
        descriptors = load_descriptors(session, ids)
    named = {
        row.id: _named(site, runner, index, row, descriptors[row.id])
        for row in rows
        if not row.review
    }
    with site.database.write() as session:
        changed = []
        # Read again under a lock: a person may have reviewed or deleted some meanwhile.
        for row in fetch_sightings(session, ids, lock=True):
            naming = reviewed_naming(session, row) if row.review else _naming(row, named[row.id])
            same = naming.result.model_dump(mode="json", exclude={"commodity"}) == row.result
            if not same or naming.clues != CLUES.validate_json(row.clues):
                changed.append(naming)
        set_names(session, changed, site_mapping(session))
        _recount(session, [naming.row for naming in changed])
        chores.strike(session, entries)


def _named(
    site: Site, runner: Runner, index: Index, row: SightingRow, described: Descriptors
) -> Names:
    views = restore_views(site.media, row, described)
    try:
        return name_views(runner, index, views)
    except NotFoundError:
        return _without_pictures(runner, index, row, views)


def _without_pictures(
    runner: Runner, index: Index, row: SightingRow, views: list[Evidence]
) -> Names:
    """Retention has removed them, so what they once named stands while its class does."""
    faded = [
        replace(view, marks=tuple(replace(mark, salience=0) for mark in view.marks))
        for view in views
    ]
    names = name_views(runner, index, faded)
    kept = tuple(
        Logo(**logo | {"box": Box(*logo["box"])})
        for logo in row.result["logos"]
        if logo["branch"] != "text" and logo["name"] in index.classes
    )
    logos = kept + names.logos
    return Names(logos, vote(index, logos, names.identifiers), names.identifiers)


def _naming(row: SightingRow, names: Names) -> Naming:
    companies, body = company_results(names.companies), row.result["body"]
    result = SightingResult.model_validate(
        row.result
        | {
            "company": companies[0] if companies else None,
            "companies": companies,
            "logos": [LogoResult(**vars(logo)) for logo in names.logos],
            "identifiers": names.identifiers,
            "commodity": None,
        }
    )
    return Naming(row, result, clues_of(names.companies, body and Body(**body), names.identifiers))


def _recount(session: Session, rows: Sequence[SightingRow]) -> None:
    passages = {row.passage_id: row for row in rows}
    shared = select(SightingRow.passage_id).where(
        SightingRow.passage_id.in_(passages), ~SightingRow.counted
    )
    for passage_id in session.scalars(shared.distinct()).all():
        recount_passage(session, passages[passage_id])
