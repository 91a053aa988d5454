"""Retention, backup and restore."""

from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from haulsight.errors import BadInputError, ConflictError
from haulsight.settings import Settings
from haulsight.store import backups, retention
from haulsight.store.site import open_database, open_site
from haulsight.store.tables import JobRow, RetentionRow, SightingRow, Table, now
from tests.store.traffic import add_job


def files(site):
    return sorted(path.name for path in (site.settings.data_dir / "media").rglob("*.*"))


def contents(site):
    with site.database.read() as session:
        return [
            session.execute(select(table).order_by(*table.primary_key)).all()
            for table in Table.metadata.sorted_tables
        ]


def keep_uploads_for_a_week(database):
    with database.write() as session:
        session.add(RetentionRow(kind="uploads", days=7))


def test_retention_removes_only_what_it_is_told_to(site, tmp_path):
    long_ago = now() - timedelta(days=400)
    old, archived = add_job(site, long_ago), add_job(site, long_ago)
    with site.database.write() as session:
        session.execute(update(JobRow).filter_by(id=old).values(created_at=long_ago))
    assert not retention.clean_up(site)
    stranger = replace(site, database=open_database(Settings(data_dir=tmp_path / "other")))
    keep_uploads_for_a_week(stranger.database)
    retention.clean_up(stranger)
    assert len(files(site)) == 4
    keep_uploads_for_a_week(site.database)
    retention.clean_up(site)
    assert set(files(site)) == {
        f"{old}.evidence.zip",
        f"{archived}.evidence.zip",
        f"{archived}.upload",
    }
    with site.database.read() as session:
        assert len(session.scalars(select(SightingRow)).all()) == 2


def test_a_backup_restores_whole(site, tmp_path):
    add_job(site, now())
    copy = open_site(Settings(data_dir=tmp_path / "copy"))
    assert backups.back_up(site, tmp_path / "backup") == []
    assert backups.restore(tmp_path / "backup", copy) == []
    assert (contents(copy), files(copy)) == (contents(site), files(site))
    with pytest.raises(ConflictError, match="in use"):
        backups.restore(tmp_path / "backup", site)
    with pytest.raises(BadInputError, match="not an empty folder"):
        backups.back_up(site, tmp_path / "backup")


def test_a_site_moves_from_sqlite_and_carries_on(site, tmp_path):
    first = open_site(Settings(data_dir=tmp_path / "first"))
    add_job(first, now())
    backups.back_up(first, tmp_path / "backup")
    backups.restore(tmp_path / "backup", site)
    assert contents(site) == contents(first)
    add_job(site, now(), camera="new")
    assert len(files(site)) == 4
