"""Bringing a database up to this version's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from haulsight.errors import BadInputError
from haulsight.store.database import Database, take_turn

# Inside the package in a wheel; at the top of the repository in a checkout.
_PACKAGED = Path(__file__).parents[1] / "migrations"
MIGRATIONS = _PACKAGED if _PACKAGED.exists() else Path(__file__).parents[3] / "migrations"


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    """All or nothing, and safe when several processes start together."""
    with database.write() as session:
        take_turn(session, "migrations")
        config = alembic_config(session.connection())
        current = MigrationContext.configure(session.connection()).get_current_revision()
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        if current and current not in known:
            raise BadInputError(
                f"The database's schema, {current}, is newer than this haulsight. Upgrade it."
            )
        command.upgrade(config, "head")
