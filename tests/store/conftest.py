from uuid import uuid4

import pytest
from sqlalchemy import create_engine, make_url, text

from haulsight.settings import Settings
from haulsight.store.site import open_site
from scripts.stack import stores


@pytest.fixture(scope="package")
def postgresql():
    with stores.postgresql() as server:
        yield make_url(server.url).set(drivername="postgresql+psycopg2")


@pytest.fixture(params=["sqlite", "postgresql"])
def settings(request, tmp_path):
    """For a new, empty database of each kind."""
    url = None
    if request.param == "postgresql":
        server, name = request.getfixturevalue("postgresql"), f"test_{uuid4().hex}"
        engine = create_engine(server, isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            connection.execute(text(f"CREATE DATABASE {name}"))
        engine.dispose()
        url = server.set(database=name).render_as_string(hide_password=False)
    return Settings(data_dir=tmp_path, database_url=url, max_queued=3)


@pytest.fixture
def site(settings):
    opened = open_site(settings)
    yield opened
    opened.database.engine.dispose()
