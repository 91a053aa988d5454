"""`haulsight models`."""

from pathlib import Path
from typing import Annotated

import typer

from haulsight.cli.terminal import print_table, tell
from haulsight.inference.folder import model_file
from haulsight.inference.models import MODELS
from haulsight.inference.triton.repository import write_configs, write_repository
from haulsight.settings import Settings

app = typer.Typer(no_args_is_help=True, help="The networks and their weights.")


@app.command("list")
def list_models() -> None:
    """Show each network, where it comes from and its licence."""
    print_table(
        ("Model", "Source", "Licence"), [(each.tag, each.source, each.licence) for each in MODELS]
    )


@app.command()
def fetch() -> None:
    """Fetch and build every network now, so that later runs need no connection."""
    folder = Settings().models
    for model in MODELS:
        model_file(folder, model, model.cpu_precision)
    tell(f"The models are in {folder}")


@app.command()
def repository(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write a complete Triton model repository, for a GPU and for a CPU."""
    write_repository(folder, Settings().models)
    tell(
        f"On a GPU: tritonserver --model-repository={folder}\nOn a CPU: add --model-config-name=cpu"
    )


@app.command()
def configs(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write only the Triton configs, without weights."""
    write_configs(folder)
