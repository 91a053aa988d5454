import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic import command
from sqlalchemy import text

from haulsight.errors import BadInputError
from haulsight.store.classes import all_classes, delete_class
from haulsight.store.schema import alembic_config
from haulsight.store.site import open_database


def test_the_migrations_match_the_tables(site):
    with site.database.write() as session:
        assert command.check(alembic_config(session.connection())) is None


def test_processes_may_start_together(settings, haulsight):
    url = settings.database_url.get_secret_value() if settings.database_url else ""
    env = os.environ | {"HAULSIGHT_DATA_DIR": str(settings.data_dir), "HAULSIGHT_DATABASE_URL": url}
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda _: haulsight("migrate", env=env), range(2)))
    assert [each.returncode for each in results] == [0, 0], [each.stderr for each in results]


def test_a_deleted_starter_class_stays_deleted(site):
    with site.database.write() as session:
        delete_class(session, "test", 1)
        left = all_classes(session)
    with open_database(site.settings).read() as session:
        assert all_classes(session) == left


def test_a_newer_database_is_refused(site):
    with site.database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(BadInputError, match="newer"):
        open_database(site.settings)
