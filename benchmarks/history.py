"""Filling a database with a year of generated sightings, by SQL."""

import json
import random
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, insert, text

from benchmarks.search import invented_name
from haulsight.freight.bodies import BODY_TYPES
from haulsight.freight.commodity import DEFAULT_MAPPING, Clues
from haulsight.store import chores
from haulsight.store.classes import all_classes
from haulsight.store.database import Database
from haulsight.store.sightings import commodity_columns
from haulsight.store.tables import CameraRow, SightingRow, Table, TagRow, UnknownRow
from haulsight.vision.text.words import fold, lettering_key

START, DAYS = int(datetime(2026, 1, 1, tzinfo=UTC).timestamp()), 365
CAMERAS, PER_UPLOAD, KINDS = 20, 10, 4999
# On one truck in 50, and in no class, for timing a renaming.
UNREGISTERED = "SUNSTRAKE"


def fill(database: Database, count: int) -> None:
    """A third are named, by the starter catalog. Half of the rest carry unknown lettering."""
    tables = [Table.metadata.tables[each.__tablename__] for each in (SightingRow, TagRow)]
    with database.write() as session:
        connection = session.connection()
        connection.execute(
            insert(CameraRow), [{"name": f"cam{n}", "name_key": f"cam{n}"} for n in range(CAMERAS)]
        )
        _kinds(connection, [(each.name, each.naics) for each in all_classes(session)])
        for index in (index for table in tables for index in table.indexes):
            index.drop(connection)
        if not database.is_sqlite:
            connection.execute(text("SET LOCAL session_replication_role = replica"))
            connection.execute(text("SET LOCAL maintenance_work_mem = '1GB'"))
        for statement in _statements(count, database.is_sqlite):
            connection.execute(text(statement))
        for index in (index for table in tables for index in table.indexes):
            index.create(connection)
        chores.add(session, "tally", range(START // 86_400, START // 86_400 + DAYS))
        chores.add(session, "recount", range(1, KINDS))
    if not database.is_sqlite:  # what autovacuum would have done
        with database.engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT").execute(text("ANALYZE"))


def _kinds(connection: Connection, classes: list[tuple[str, str | None]]) -> None:
    """A table of distinct trucks, which the sightings repeat."""
    chance, rows = random.Random(0), []
    unknown = {UNREGISTERED: 1} | {invented_name(chance).upper(): 0 for _ in range(500)}
    groups = {lettering: number for number, lettering in enumerate(unknown, 1)}
    connection.execute(insert(UnknownRow), [{"text": each, "letters": each} for each in groups])
    for number in range(KINDS):
        name, code = (
            classes[int(len(classes) * chance.random() ** 3)] if number % 3 == 1 else ("", None)
        )
        other = (
            UNREGISTERED
            if number % 51 == 0
            else chance.choice(list(groups)[1:])
            if number % 3 == 2
            else ""
        )
        clues = Clues(code, body=BODY_TYPES[int(len(BODY_TYPES) * chance.random() ** 3)])
        tag = (
            {"kind": "company", "value": name.casefold()}
            if name
            else {"kind": "unknown", "value": str(groups.get(other, ""))}
        )
        columns = {
            "id": number,
            "names": name,
            "body": clues.body,
            "clues": json.dumps(vars(clues)),
        }
        rows.append(
            columns
            | tag
            | commodity_columns(clues, DEFAULT_MAPPING)
            | _read(name, name or other, clues)
        )
    listed = [column for column in rows[0] if column != "id"]
    connection.execute(
        text(f"CREATE TEMP TABLE kinds (id integer PRIMARY KEY, {' text, '.join(listed)} text)")
    )
    connection.execute(text(f"INSERT INTO kinds VALUES (:id, :{', :'.join(listed)})"), rows)


def _read(name: str, lettering: str, clues: Clues) -> dict[str, Any]:
    box, place = [0, 0, 900, 300], [100, 50, 500, 110]
    line = {"box": place, "text": lettering, "certainty": [0.99] * len(lettering), "runners_up": ""}
    companies = [{"name": name, "confidence": 0.95, "role": None}] * bool(name)
    logo = {"name": name or None, "box": place, "score": 0.9, "branch": "text", "text": lettering}
    result = {"box": box, "score": 0.98, "start_s": None, "end_s": None, "direction": None}
    named = {"company": next(iter(companies), None), "companies": companies, "identifiers": []}
    seen = {"logos": [logo] * bool(lettering), "body": {"type": clues.body, "confidence": 0.9}}
    view = {"box": box, "lines": [line] * bool(lettering), "marks": []}
    return {
        "lettering": fold(lettering_key(lettering)),
        "result": json.dumps(result | named | seen),
        "evidence": json.dumps({"folder": "0/", "views": [view]}),
    }


def _statements(count: int, sqlite: bool) -> list[str]:
    def numbers(end: int) -> str:
        if not sqlite:
            return f"(SELECT generate_series(0::bigint, {end - 1}) n) s"
        step = f"SELECT n + 1 FROM s WHERE n + 1 < {end}"
        return f"(WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL {step}) SELECT n FROM s) s"

    def time(second: str) -> str:
        return (
            f"datetime({second}, 'unixepoch') || '.000000'" if sqlite else f"to_timestamp({second})"
        )

    uploads, as_json = count // PER_UPLOAD, "" if sqlite else "::json"
    sent, seen = (
        f"({START} + {n} * {DAYS * 86_400} / {uploads})" for n in ("n", f"n / {PER_UPLOAD}")
    )
    return [
        f"""INSERT INTO jobs (id, kind, status, camera_id, file_name, sha256, captured_at,
            time_source, created_at, due_at, attempts, progress, has_upload, has_evidence)
        SELECT 'j' || n, 'frame', 'done', 1 + n % {CAMERAS}, '', '', {time(sent)},
            'file', {time(sent)}, {time(sent)}, 1, 1, false, false FROM {numbers(uploads)}""",
        f"""INSERT INTO sightings (id, job_id, camera_id, seen_at, quarter, passage_id, counted,
            direction, names, confidence, naics, sctg, basis, body, clues, lettering, result,
            evidence)
        SELECT n + 1, 'j' || (n / {PER_UPLOAD}), 1 + n / {PER_UPLOAD} % {CAMERAS}, {time(seen)},
            {seen} / 900, 'p' || n, true, CASE n % 2 WHEN 0 THEN 'left' ELSE 'right' END, names,
            CASE names WHEN '' THEN 0 ELSE 0.95 END, naics, sctg, basis, body, clues, lettering,
            result{as_json}, evidence{as_json}
        FROM {numbers(count)} JOIN kinds ON kinds.id = n % {KINDS}""",
        f"""INSERT INTO sighting_tags (sighting_id, kind, value, seen_at)
        SELECT n + 1, kind, value, {time(seen)}
        FROM {numbers(count)} JOIN kinds ON kinds.id = n % {KINDS} WHERE length(value) > 0""",
    ]
