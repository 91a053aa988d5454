"""What `evaluate` and `train` share: a user's labels, in the catalog's names."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from haulsight.catalog.classes import name_key
from haulsight.cli.terminal import tell
from haulsight.evaluation.coco import Label, LabelledImage
from haulsight.vision.index import Index

LabelsArgument = Annotated[
    Path, typer.Argument(metavar="LABELS.json", help="Logo boxes in COCO format.")
]
ImagesOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where the pictures are, if not beside the labels."),
]


def in_catalog(images: Iterable[LabelledImage], index: Index) -> dict[Path, LabelledImage]:
    """Each picture once, with only the labels that are a class's name or alias."""
    classes = index.classes.values()
    names = {name_key(alias): each.name for each in classes for alias in each.aliases}
    names |= {name_key(each.name): each.name for each in classes}
    found: dict[Path, LabelledImage] = {}
    strangers = set()
    for image in images:
        known = found.setdefault(image.path, replace(image, labels=[])).labels
        for label in image.labels:
            if name := names.get(name_key(label.name)):
                known.append(Label(name, label.box))
            else:
                strangers.add(label.name)
    if strangers:
        tell(f"Not in the catalog, so expected to stay unknown: {', '.join(sorted(strangers))}")
    return found
