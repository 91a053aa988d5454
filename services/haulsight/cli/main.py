"""The command tree, and the one place where failures become messages and exit statuses."""

import logging
import sys
from importlib.metadata import version
from typing import Annotated

import typer
from pydantic import ValidationError

from haulsight.cli import (
    backup,
    catalog,
    demo,
    doctor,
    evaluate,
    keys,
    match,
    models,
    scan,
    send,
    serve,
    train,
    watch,
)
from haulsight.cli.terminal import complain
from haulsight.errors import HaulsightError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    demo.demo,
    scan.scan,
    match.match,
    evaluate.evaluate,
    train.train,
    serve.serve,
    send.send,
    watch.watch,
    serve.worker,
    serve.migrate,
    backup.backup,
    backup.restore,
    doctor.doctor,
):
    app.command()(command)
app.add_typer(catalog.app, name="catalog")
app.add_typer(keys.app, name="keys")
app.add_typer(models.app, name="models")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(version("haulsight"))
        raise typer.Exit


@app.callback()
def haulsight(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Find trucks in roadside pictures, name their companies and infer what they carry."""


def main() -> None:
    logging.basicConfig(format="%(message)s")
    try:
        app()
    except HaulsightError as error:
        complain(str(error))
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ValidationError as error:
        if error.title != "Settings":
            raise
        for fault in error.errors():
            complain(f"HAULSIGHT_{str(fault['loc'][0]).upper()}: {fault['msg']}")
    sys.exit(1)
