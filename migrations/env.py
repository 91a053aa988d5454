"""Runs migrations on the service's connection or, under the `alembic` command, on HAULSIGHT_*'s."""

from alembic import context
from sqlalchemy import Connection

from haulsight.settings import Settings
from haulsight.store.database import Database, database_url
from haulsight.store.tables import Table


def run(connection: Connection) -> None:
    context.configure(connection, target_metadata=Table.metadata, render_as_batch=True)
    context.run_migrations()


if "connection" in context.config.attributes:
    run(context.config.attributes["connection"])
else:
    with Database(database_url(Settings())).write() as session:
        run(session.connection())
