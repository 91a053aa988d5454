"""Groups of unknown marks: filling them from the road, and turning one into a class."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session

from haulsight.errors import NotFoundError
from haulsight.freight.companies import LogoClass
from haulsight.inference.models import MARK_DESCRIBER
from haulsight.inference.runner import Floats, Runner
from haulsight.store import audit, chores, evidence
from haulsight.store.classes import as_class, begin_catalog_change, fetch_class, save_class
from haulsight.store.filters import Filters
from haulsight.store.galleries import add_picture, new_picture
from haulsight.store.media import Media
from haulsight.store.pictures import TRUCK, load_pixels, mark_picture
from haulsight.store.rows import fetch, fetch_page
from haulsight.store.sightings import fetch_sightings, is_open, untag
from haulsight.store.site import Site
from haulsight.store.tables import (
    GalleryPictureRow,
    LogoClassRow,
    MarkRow,
    SightingRow,
    TagRow,
    UnknownRow,
)
from haulsight.vision.boxes import Box
from haulsight.vision.branches import likeliest_marks
from haulsight.vision.evidence import Evidence
from haulsight.vision.text.names import NameMatcher
from haulsight.vision.text.reading import Line
from haulsight.vision.unknown import Groups, UnknownMark, unknown_mark

BATCH = 20
GALLERY_PICTURES = 3


class Grouper:
    """Only one runs at a time, so it can keep the groups in memory."""

    def __init__(self, site: Site, runner: Runner) -> None:
        self._site, self._runner = site, runner
        self._groups: Groups | None = None

    def group(self, entries: dict[int, str]) -> None:
        ids = sorted(set(map(int, entries.values())))
        with self._site.database.read() as session:
            rows = fetch_sightings(session, ids)
            stored = evidence.load_descriptors(session, ids)
        found, described = {}, {}
        for row in filter(is_open, rows):
            views = evidence.restore_views(self._site.media, row, stored[row.id])
            if mark := _unknown_in(row, views):
                found[row.id] = mark, self._describe(views, mark)
            if len(now := evidence.descriptors_in(views)) > len(stored[row.id]):
                described[row.id] = now
        groups, self._groups = self._groups, None  # forgotten if the transaction fails
        with self._site.database.write() as session:
            groups = groups or _load(session)
            present, touched = fetch_sightings(session, ids, lock=True), set[str]()
            untag(session, ids, TagRow.kind == "unknown")
            for row in (row for row in present if row.id in found and is_open(row)):
                group = groups.find(found[row.id][0].letters, found[row.id][1])
                if group is None or session.get(UnknownRow, group) is None:
                    groups = _load(session) if group else groups
                    group = _start(session, groups, *found[row.id])
                tag = {"sighting_id": row.id, "kind": "unknown", "value": str(group)}
                session.execute(insert(TagRow).values(**tag, seen_at=row.seen_at))
                touched.add(str(group))
            fresh = {row.id: described[row.id] for row in present if row.id in described}
            evidence.store_descriptors(session, fresh)
            chores.add(session, "name", fresh)  # a gallery may have come before the descriptor
            chores.add(session, "recount", touched)
            chores.strike(session, entries)
        self._groups = groups

    def _describe(self, views: Sequence[Evidence], mark: UnknownMark) -> Floats | None:
        """Also the marks that a gallery added later would be compared with."""
        with suppress(NotFoundError):  # retention may have removed the pictures
            for each in (each for view in views for each in likeliest_marks(view)):
                each.described(self._runner)
            if mark.place:
                return views[mark.place[0]].marks[mark.place[1]].described(self._runner)
        return None


def recount(session: Session, entries: dict[int, str]) -> None:
    for group in set(entries.values()):
        members = select(func.count()).where(TagRow.kind == "unknown", TagRow.value == group)
        session.execute(
            update(UnknownRow).filter_by(id=int(group)).values(trucks=members.scalar_subquery())
        )
    chores.strike(session, entries)


def retire_descriptors(session: Session) -> None:
    """Those of an earlier describer are dropped, and made again from their pictures."""
    tag = MARK_DESCRIBER.tag
    old = delete(MarkRow).where((MarkRow.tag < tag) | (MarkRow.tag > tag))
    chores.add(session, "group", session.scalars(old.returning(MarkRow.sighting_id)).all())


def examples(
    media: Media, session: Session, group: int, count: int
) -> list[tuple[SightingRow, str]]:
    """The latest sightings, each with the picture that shows the mark best."""
    rows, _ = fetch_page(session, *Filters(unknown_mark=group).sightings(), None, count, True)
    marks = (_unknown_in(row, evidence.restore_views(media, row, {})) for row in rows)
    return [
        (row, mark_picture(*mark.place) if mark and mark.place else TRUCK)
        for row, mark in zip(rows, marks, strict=True)
    ]


def adopt(
    site: Site, runner: Runner, actor: str, group_id: int, owner: LogoClass | int
) -> LogoClassRow:
    """Make the group a new class, or merge it into the class with that id."""
    pictures: list[GalleryPictureRow] = []
    with site.database.read() as session:
        members = examples(
            site.media, session, fetch(session, UnknownRow, group_id, "unknown mark").id, 12
        )
    for row, name in members:
        if name != TRUCK and len(pictures) < GALLERY_PICTURES:
            with suppress(NotFoundError):
                pictures.append(new_picture(load_pixels(site.media, row, name), runner))
    with site.database.write() as session:
        begin_catalog_change(session)
        group = fetch(session, UnknownRow, group_id, "unknown mark", lock=True)
        stored = fetch_class(session, owner) if isinstance(owner, int) else LogoClassRow()
        logo_class = as_class(stored) if isinstance(owner, int) else owner
        if group.text and not _reads_as(group.text, logo_class):
            alias = " ".join(group.text.replace(";", " ").split())
            logo_class = replace(logo_class, aliases=(*logo_class.aliases, alias))
        save_class(session, actor, stored, logo_class)
        for picture in pictures:
            add_picture(session, stored, picture)
        own = delete(TagRow).filter_by(kind="unknown", value=str(group.id))
        freed = session.scalars(own.returning(TagRow.sighting_id)).all()
        chores.add(session, "name", freed)
        chores.add(session, "group", freed)
        audit.record(
            session, actor, "unknown.adopt", id=group.id, text=group.text, logo_id=stored.id
        )
        session.delete(group)
    return stored


def _unknown_in(row: SightingRow, views: Sequence[Evidence]) -> UnknownMark | None:
    return unknown_mark(views, [Box(*logo["box"]) for logo in row.result["logos"] if logo["name"]])


def _reads_as(text: str, logo_class: LogoClass) -> bool:
    line = Line(Box(0, 0, 500, 50), text, (1,) * len(text))
    return bool(NameMatcher([logo_class]).match([line], line.box))


def _load(session: Session) -> Groups:
    groups, columns = Groups(), (UnknownRow.descriptor, UnknownRow.descriptor_tag)
    for group, letters, stored, tag in session.execute(
        select(UnknownRow.id, UnknownRow.letters, *columns)
    ):
        groups.add(
            group,
            letters,
            evidence.unpack(stored) if stored and tag == MARK_DESCRIBER.tag else None,
        )
    return groups


def _start(session: Session, groups: Groups, mark: UnknownMark, descriptor: Floats | None) -> int:
    row = UnknownRow(letters=mark.letters, text=mark.text)
    if descriptor is not None:
        row.descriptor, row.descriptor_tag = evidence.pack(descriptor), MARK_DESCRIBER.tag
    session.add(row)
    session.flush()
    groups.add(row.id, mark.letters, descriptor)
    return row.id
