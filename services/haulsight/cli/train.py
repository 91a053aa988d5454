"""`haulsight train`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from haulsight.catalog.folder import TUNING_FILE
from haulsight.cli.batch import WholeFrameOption, start_analysis
from haulsight.cli.labels import ImagesOption, LabelsArgument, in_catalog
from haulsight.cli.terminal import print_table, tell
from haulsight.evaluation.coco import read_labels
from haulsight.vision.tuning import Tuning

HEADINGS = ("Held out", "Companies found", "Wrong companies", "Body types right")


def train(
    labels: LabelsArgument,
    catalog: Annotated[
        Path,
        typer.Option(metavar="DIR", exists=True, file_okay=False, help="The catalog to train for."),
    ],
    images: ImagesOption = None,
    fusion: Annotated[
        Literal["best", "text", "tree"], typer.Option(help="How the two branches are fused.")
    ] = "best",
    whole_frame: WholeFrameOption = False,
) -> None:
    """Adapt a catalog to your own labelled pictures. Only what helps held-out ones is kept."""
    from haulsight.learning.choosing import choose_tuning
    from haulsight.learning.examples import Example, look_at

    labelled = read_labels(labels, images)
    batch, runner, index = start_analysis(catalog)
    truth, index = in_catalog(labelled, index), index.tuned(Tuning())
    looked = batch.each(lambda path: look_at(runner, index, truth[path], whole_frame), list(truth))
    examples = [each for each in looked if isinstance(each, Example)]
    batch.finish()
    choice = choose_tuning(runner, index, examples, fusion)
    rows = [
        (
            name,
            f"{each.right} of {each.companies}",
            each.wrong,
            f"{each.bodies_right} of {each.bodies}",
        )
        for name, each in choice.figures.items()
    ]
    print_table(HEADINGS, rows)
    (catalog / TUNING_FILE).write_text(choice.tuning.model_dump_json(), encoding="utf-8")
    body = "adapted" if choice.tuning.body else "built in"
    tell(f"Naming: {choice.naming}. Body types: {body}. Written to {catalog / TUNING_FILE}")
