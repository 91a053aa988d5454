"""A database filled by plain SQL at the first migration opens whole in this version."""

import json

from alembic import command
from sqlalchemy import select, text

from haulsight.inference.models import MARK_DESCRIBER
from haulsight.media.images import encode_png
from haulsight.store import renaming
from haulsight.store.counts import count_passages
from haulsight.store.database import Database, database_url
from haulsight.store.filters import Filters
from haulsight.store.indexing import build_index
from haulsight.store.schema import alembic_config
from haulsight.store.site import open_site
from haulsight.store.tables import GalleryPictureRow, JobRow
from haulsight.store.views import job_view
from tests.scenes import truck_frame

TIME = "'2027-01-02 08:00:00.000000'"
LINE = {"box": [9, 9, 300, 60], "text": "BEXLEY", "certainty": [1] * 6, "runners_up": ""}
VALUES = {
    "png": encode_png(truck_frame()[::20, ::20]),
    "evidence": json.dumps(
        {"folder": "0/", "views": [{"box": [0, 0, 900, 300], "lines": [LINE], "marks": []}]}
    ),
    "result": json.dumps(
        {"box": [0, 0, 900, 300], "score": 1, "company": None, "companies": [], "logos": []}
        | {"body": {"type": "box", "confidence": 1}, "identifiers": []}
    ),
}
FIRST_ROWS = f"""
INSERT INTO catalog_state (id, revision) VALUES (1, 1);
INSERT INTO logo_classes (id, name, name_key, aliases, naics, usdot, container_prefixes,
    refused_lettering, created_at)
    VALUES (1, 'Bexley', 'bexley', '[]', '311919', '[]', '[]', '[]', {TIME});
INSERT INTO gallery_pictures (id, logo_class_id, png, sha256, width, height, refused,
    descriptor_tag, created_at) VALUES (1, 1, :png, '', 64, 36, false, 'retired', {TIME});
INSERT INTO cameras (id, name, name_key, masks, directions, created_at)
    VALUES (1, 'Gate', 'gate', '[]', '{{}}', {TIME});
INSERT INTO jobs (id, kind, status, camera_id, file_name, sha256, captured_at, time_source,
    created_at, due_at, attempts, progress, has_upload, has_evidence)
    VALUES ('j', 'frame', 'done', 1, 'a.jpg', '', {TIME}, 'file', {TIME}, {TIME}, 1, 1, true, true);
INSERT INTO sightings (id, job_id, camera_id, seen_at, quarter, passage_id, counted, names,
    confidence, body, clues, lettering, result, evidence)
    VALUES (1, 'j', 1, {TIME}, 1998752, 'p', true, '', 0, 'box', '{{}}', 'BEXLEY', :result,
    :evidence)
"""


def test_the_first_schema_opens_and_its_evidence_still_names(settings, runner):
    with Database(database_url(settings)).write() as session:
        command.upgrade(alembic_config(session.connection()), "0001")
        for statement in FIRST_ROWS.split(";"):
            session.execute(text(statement.replace(":00", r"\:00")), VALUES)
    site = open_site(settings)
    renaming.rename(site, runner, build_index(site.database, runner), {0: "1"})
    with site.database.read() as session:
        (sighting,) = job_view(session, session.get(JobRow, "j")).sightings
        counts = count_passages(session, Filters(), ["company"], None, settings.time_zone)
        assert session.scalar(select(GalleryPictureRow.descriptor_tag)) == MARK_DESCRIBER.tag
    assert (sighting.camera, sighting.commodity.sctg) == ("Gate", "07")
    assert counts == [{"company": "Bexley", "count": 1}]
