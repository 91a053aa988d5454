"""Writing sightings and reading them back."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple, cast
from uuid import uuid4
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, delete, insert, select, update
from sqlalchemy.orm import Session

from haulsight.catalog.classes import name_key
from haulsight.freight.commodity import Basis, Clues, Commodity, SctgMapping, infer_commodity
from haulsight.freight.identifiers import identifier_key
from haulsight.results import SightingResult
from haulsight.store import chores
from haulsight.store.cameras import in_zone
from haulsight.store.evidence import Record, store_descriptors
from haulsight.store.tables import CameraRow, JobRow, SightingRow, TagRow
from haulsight.vision.text.words import fold, lettering_key

CLUES = TypeAdapter(Clues)


class Naming(NamedTuple):
    row: SightingRow
    result: SightingResult
    clues: Clues


def add_sightings(
    session: Session, job: JobRow, records: Sequence[Record], mapping: SctgMapping
) -> list[SightingRow]:
    namings = []
    for record in records:
        lines = (line["text"] for view in record.evidence["views"] for line in view["lines"])
        row = SightingRow(
            job_id=job.id,
            camera=job.camera,
            passage_id=uuid4().hex,
            direction=record.result.direction,
            lettering=fold("".join(map(lettering_key, lines))),
            evidence=record.evidence,
        )
        _set_time(row, job.captured_at + timedelta(seconds=record.result.start_s or 0))
        namings.append(Naming(row, record.result, record.clues))
    set_names(session, namings, mapping)
    rows = [naming.row for naming in namings]
    store_descriptors(
        session, {row.id: each.descriptors for row, each in zip(rows, records, strict=True)}
    )
    return rows


def set_names(session: Session, namings: Sequence[Naming], mapping: SctgMapping) -> None:
    """The one place where a result reaches its row, its tags and the counts."""
    untag(session, [row.id for row, _, _ in namings if row.id])
    for row, result, clues in namings:
        row.result = result.model_dump(mode="json", exclude={"commodity"})
        row.names = "\n".join(company.name for company in result.companies)
        row.confidence = result.company.confidence if result.company else 0
        row.body = result.body.type if result.body else None
        row.clues = json.dumps(vars(clues))
        for column, value in commodity_columns(clues, mapping).items():
            setattr(row, column, value)
        session.add(row)
    session.flush()
    tags = [
        {"sighting_id": row.id, "kind": kind, "value": value, "seen_at": row.seen_at}
        for row, result, _ in namings
        for kind, value in {("company", name_key(each.name)) for each in result.companies}
        | {("identifier", identifier_key(each.value)) for each in result.identifiers}
    ]
    if tags:
        session.connection().execute(insert(TagRow), tags)
    chores.add(session, "group", (row.id for row, _, _ in namings if is_open(row)))
    chores.counts_changed(session, (row.quarter for row, _, _ in namings))


def is_open(row: SightingRow) -> bool:
    """Whether discovery should group it. A lessor's name leaves the haulier unknown."""
    return row.counted and all(each["role"] == "lessor" for each in row.result["companies"])


def fetch_sightings(
    session: Session, ids: Sequence[int], lock: bool = False
) -> Sequence[SightingRow]:
    """Those that still exist. They are locked in order, so that two callers cannot deadlock."""
    query = select(SightingRow).where(SightingRow.id.in_(ids)).order_by(SightingRow.id)
    return session.scalars(query.with_for_update(of=SightingRow) if lock else query).all()


def untag(session: Session, sighting_ids: Sequence[int], *only: ColumnElement[bool]) -> None:
    if sighting_ids:
        own = delete(TagRow).where(TagRow.sighting_id.in_(sighting_ids), *only)
        removed = session.connection().execute(own.returning(TagRow.kind, TagRow.value))
        chores.add(session, "recount", [value for kind, value in removed if kind == "unknown"])


def commodity_columns(clues: Clues, mapping: SctgMapping) -> dict[str, str | None]:
    commodity = infer_commodity(clues, mapping)
    return {name: getattr(commodity, name, None) for name in ("naics", "sctg", "basis")}


def as_result(row: SightingRow) -> SightingResult:
    """The commodity comes from the columns, which follow later changes to the mapping."""
    commodity = Commodity.of(row.naics, row.sctg, cast(Basis, row.basis))
    return SightingResult.model_validate(row.result | {"commodity": commodity})


def quarter_of(time: datetime) -> int:
    return int(time.timestamp() // chores.QUARTER_S)


def quarters_covered(captured_at: datetime, duration_s: float | None) -> range:
    end = captured_at + timedelta(seconds=duration_s or 0)
    return range(quarter_of(captured_at), quarter_of(end) + 1)


def job_changed(session: Session, job: JobRow) -> None:
    chores.counts_changed(session, quarters_covered(job.captured_at, job.duration_s))


def reread_times(session: Session, camera: CameraRow, zone: ZoneInfo) -> None:
    """Read again, in a corrected zone, every time that this camera sent without an offset."""
    local = JobRow.camera_id == camera.id, JobRow.wall_time.is_not(None)
    shifts, quarters = {}, set[int]()
    for job in session.scalars(select(JobRow).where(*local).with_for_update(of=JobRow)):
        assert job.wall_time
        quarters.update(quarters_covered(job.captured_at, job.duration_s))
        shifts[job.id] = in_zone(job.wall_time, zone) - job.captured_at
        job.captured_at += shifts[job.id]
        quarters.update(quarters_covered(job.captured_at, job.duration_s))
    for sighting in session.scalars(select(SightingRow).join(JobRow).where(*local)):
        _set_time(sighting, sighting.seen_at + shifts[sighting.job_id])
    moved = select(SightingRow.id).join(JobRow).where(*local)
    time = select(SightingRow.seen_at).where(SightingRow.id == TagRow.sighting_id).scalar_subquery()
    session.execute(update(TagRow).where(TagRow.sighting_id.in_(moved)).values(seen_at=time))
    chores.counts_changed(session, quarters)


def _set_time(row: SightingRow, seen_at: datetime) -> None:
    row.seen_at, row.quarter = seen_at, quarter_of(seen_at)
