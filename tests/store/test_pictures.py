from unittest.mock import Mock

import pytest
from sqlalchemy import select

from haulsight.errors import NotFoundError
from haulsight.store.media import EVIDENCE, object_key
from haulsight.store.pictures import TRUCK, load_picture
from haulsight.store.tables import SightingRow, now
from tests.store.traffic import add_job


@pytest.fixture
def row(site):
    add_job(site, now(), trucks=[("Bex",)] * 3)
    with site.database.read() as session:
        return session.scalars(select(SightingRow).order_by(SightingRow.id)).all()[1]


def test_a_picture_is_read_by_its_span_or_else_from_the_archive(site, row):
    by_span = load_picture(Mock(read=site.media.read, spec=["read"]), row, TRUCK)
    assert by_span.startswith(b"\xff\xd8")
    row.evidence["spans"][TRUCK][0] += 1
    assert load_picture(site.media, row, TRUCK) == by_span
    del row.evidence["spans"]
    assert load_picture(site.media, row, TRUCK) == by_span


def test_a_damaged_archive_gives_no_picture(site, row):
    path = site.settings.data_dir / "media" / object_key(row.job_id, EVIDENCE)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(NotFoundError, match="damaged"):
        load_picture(site.media, row, TRUCK)
