"""A person's word on a sighting. It stands for good, and teaches the catalog."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy.orm import Session

from haulsight.catalog.classes import name_key
from haulsight.errors import BadInputError, NotFoundError
from haulsight.freight.bodies import BodyType
from haulsight.freight.companies import LogoClass
from haulsight.inference.runner import Runner
from haulsight.results import BodyResult, LogoResult, company_results
from haulsight.store import audit, chores
from haulsight.store.classes import as_class, begin_catalog_change, find_class
from haulsight.store.galleries import add_picture, new_picture
from haulsight.store.mappings import site_mapping
from haulsight.store.passages import recount_passage
from haulsight.store.pictures import TRUCK, load_pixels
from haulsight.store.rows import fetch
from haulsight.store.sightings import CLUES, Naming, as_result, set_names
from haulsight.store.site import Site
from haulsight.store.tables import GalleryPictureRow, LogoClassRow, SightingRow, now
from haulsight.vision.body import Body
from haulsight.vision.boxes import Box
from haulsight.vision.branches import SAME_PLACE_IOU
from haulsight.vision.sightings import Company, clues_of
from haulsight.vision.text.spellings import spellings_of
from haulsight.vision.text.words import LEGAL_FORMS, TRADE_WORDS, lettering_key


@dataclass(frozen=True)
class Review:
    corrects_company: bool = False
    company: str | None = None
    body: BodyType | None = None
    mark: str | None = None  # the picture of the company's mark, for its gallery


def review_sighting(
    site: Site, runner: Runner, actor: str, sighting_id: int, review: Review
) -> SightingRow:
    with site.database.read() as session:
        row = fetch(session, SightingRow, sighting_id, "sighting")
    right, wrong = _pictures(site, runner, row, review)
    with site.database.write() as session:
        if right or _mistaken(row, review):
            begin_catalog_change(session)
        row = fetch(session, SightingRow, sighting_id, "sighting", lock=True)
        before, result = row.result, as_result(row)
        names, mistaken = [each.name for each in result.companies], _mistaken(row, review)
        if review.company:
            chosen = find_class(session, review.company)
            if chosen is None:
                raise BadInputError(f"company: no logo class is called {review.company!r}")
            names.insert(0, chosen.name)
        names = [name for name in dict.fromkeys(names) if name not in mistaken]
        for name in mistaken:
            _learn_mistake(session, name, result.logos, wrong.get(name))
        result.logos = _corrected(row, result.logos, mistaken, names, review)
        if review.body:
            result.body = BodyResult(type=review.body, confidence=1)
        classes = {name: find_class(session, name) for name in names}
        if right and names and (owner := classes[names[0]]):
            add_picture(session, owner, right)
        row.result = result.model_dump(mode="json", exclude={"commodity"})
        companies = [[name, each and each.id] for name, each in classes.items()]
        row.review = {"by": actor, "at": now().isoformat(), "companies": companies}
        set_names(session, [reviewed_naming(session, row)], site_mapping(session))
        recount_passage(session, row)
        audit.record(
            session,
            actor,
            "sighting.review",
            id=row.id,
            before=before["company"],
            after=row.result["company"],
        )
    return row


def reviewed_naming(session: Session, row: SightingRow) -> Naming:
    """Who is on the truck is fixed. Their names and industries still follow their classes."""
    assert row.review
    result, clues = as_result(row), CLUES.validate_json(row.clues)
    roles = {each.name: each.role for each in result.companies}
    companies, renamed, listed = [], {}, []
    for name, class_id in row.review["companies"]:
        stored = session.get(LogoClassRow, class_id) if class_id else None
        kept = LogoClass(name, naics=clues.naics if class_id else None, role=roles.get(name))
        companies.append(Company(as_class(stored) if stored else kept, 1))
        renamed[name] = companies[-1].logo_class.name
        listed.append([renamed[name], class_id])
    row.review = row.review | {"companies": listed}
    result.companies = company_results(companies)
    result.company = result.companies[0] if companies else None
    for logo in result.logos:
        logo.name = renamed.get(logo.name)
    body = Body(**dict(result.body)) if result.body else None
    found = clues_of(companies, body, result.identifiers)
    unchanged = set(roles) == set(renamed)
    return Naming(row, result, replace(found, cargo=clues.cargo) if unchanged else found)


def _mistaken(row: SightingRow, review: Review) -> list[str]:
    """No company means that all were wrong. Another means that the first was, unless the one
    chosen was already named further down."""
    names = [each["name"] for each in row.result["companies"]]
    if not review.corrects_company or name_key(review.company or "") in map(name_key, names):
        return []
    return names[:1] if review.company else names


def _marks(row: SightingRow) -> list[dict[str, Any]]:
    return [mark for view in row.evidence["views"] for mark in view["marks"]]


def _pictures(
    site: Site, runner: Runner, row: SightingRow, review: Review
) -> tuple[GalleryPictureRow | None, dict[str, GalleryPictureRow]]:
    """The mark that the person picked, and the mark behind each mistaken name."""
    if review.mark == TRUCK:
        raise BadInputError("mark: that is the whole truck, not one of its marks")
    right = new_picture(load_pixels(site.media, row, review.mark), runner) if review.mark else None
    wrong = {}
    for logo in row.result["logos"]:
        if logo["name"] in _mistaken(row, review) and logo["branch"] != "text":
            for mark in (each for each in _marks(row) if each["box"] == logo["box"]):
                with suppress(NotFoundError):  # retention may have removed it
                    wrong[logo["name"]] = new_picture(
                        load_pixels(site.media, row, mark["picture"]), runner
                    )
    return right, wrong


def _learn_mistake(
    session: Session, name: str, logos: list[LogoResult], picture: GalleryPictureRow | None
) -> None:
    stored = find_class(session, name)
    if stored is None:
        return
    if picture:
        picture.refused = True
        add_picture(session, stored, picture)
    # A class's own name is never refused: one truck behind another would silence the whole fleet.
    own = {each.letters for each in spellings_of(name, [name, *stored.aliases])}
    read = {lettering_key(logo.text) for logo in logos if logo.name == name and logo.text}
    if refused := {text for text in read if not _is_own(text, own)}:
        stored.refused_lettering = sorted({*stored.refused_lettering, *refused})
        chores.add(session, "class", [stored.name])


def _is_own(text: str, spellings: set[str]) -> bool:
    """Also where only trade words or a legal form follow the name."""
    rests = (text.removeprefix(each) for each in spellings if text.startswith(each))
    return any(not rest or rest in TRADE_WORDS | LEGAL_FORMS for rest in rests)


def _corrected(
    row: SightingRow, logos: list[LogoResult], mistaken: list[str], names: list[str], review: Review
) -> list[LogoResult]:
    picked = next(
        (Box(*each["box"]) for each in _marks(row) if each["picture"] == review.mark), None
    )
    for logo in logos:
        if picked and names and picked.iou(Box(*logo.box)) > SAME_PLACE_IOU:
            logo.name, logo.score, picked = names[0], 1, None
        elif logo.name in mistaken:
            logo.name = names[0] if review.company and not review.mark else None
    return logos
