"""`haulsight keys`."""

from typing import Annotated, Literal

import typer

from haulsight.cli.terminal import print_table
from haulsight.settings import Settings

app = typer.Typer(no_args_is_help=True, help="API keys, straight in the service's database.")


@app.command()
def create(
    role: Annotated[Literal["admin", "ingest", "read"], typer.Option(help="What the key may do.")],
    name: Annotated[str, typer.Option(help="Whose it is.")] = "",
) -> None:
    """Print a new key. Only its hash is kept."""
    from haulsight.store.audit import COMMAND_LINE
    from haulsight.store.keys import create_key
    from haulsight.store.site import open_database

    with open_database(Settings()).write() as session:
        _, secret = create_key(session, COMMAND_LINE, role, name)
    print(secret)


@app.command("list")
def list_keys() -> None:
    """Show every key's id, first characters and role."""
    from sqlalchemy import select

    from haulsight.store.site import open_database
    from haulsight.store.tables import KeyRow

    with open_database(Settings()).read() as session:
        rows = [
            (key.id, key.prefix, key.role, key.name, key.revoked_at and key.revoked_at.date())
            for key in session.scalars(select(KeyRow).order_by(KeyRow.id))
        ]
    print_table(("Id", "Starts with", "Role", "Name", "Revoked"), rows)


@app.command()
def revoke(key_id: Annotated[int, typer.Argument(metavar="ID", min=1, max=2**62)]) -> None:
    """Stop a key from working, at once."""
    from haulsight.store.audit import COMMAND_LINE
    from haulsight.store.keys import revoke_key
    from haulsight.store.site import open_database

    with open_database(Settings()).write() as session:
        revoke_key(session, COMMAND_LINE, key_id)
