"""`haulsight evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from haulsight.cli.batch import CatalogOption, JsonOption, WholeFrameOption, start_analysis
from haulsight.cli.labels import ImagesOption, LabelsArgument, in_catalog
from haulsight.cli.terminal import print_table
from haulsight.errors import BadInputError
from haulsight.evaluation.coco import read_labels
from haulsight.evaluation.metrics import Figures, Outcome, measure
from haulsight.media.images import read_image
from haulsight.vision.frames import analyse_frame, analyse_whole_frame
from haulsight.vision.ranking import rank_classes
from haulsight.vision.voting import vote

HEADINGS = ("Class", "Labels", "Precision", "Recall", "AP", "Frames", "Top-1", "Top-3", "Top-5")


def evaluate(
    labels: LabelsArgument,
    catalog: CatalogOption = None,
    images: ImagesOption = None,
    iou: Annotated[
        float, typer.Option(min=0.01, max=1, help="The overlap that counts as a hit.")
    ] = 0.3,
    whole_frame: WholeFrameOption = False,
    as_json: JsonOption = False,
) -> None:
    """Measure precision, recall, AP, frame accuracy and top-k on your own labelled pictures."""
    labelled = read_labels(labels, images)
    batch, runner, index = start_analysis(catalog)
    truth = in_catalog(labelled, index)
    analyse = analyse_whole_frame if whole_frame else analyse_frame

    def try_file(path: Path) -> Outcome:
        frame = read_image(path)
        known = truth[path].labels
        crops = [label.box.crop(frame) for label in known]
        if not all(crop.size for crop in crops):
            raise BadInputError(f"{path}: a label lies outside the picture")
        logos = [logo for sighting in analyse(runner, index, frame) for logo in sighting.logos]
        company = next((each.logo_class.name for each in vote(index, logos)), None)
        rankings = [list(rank_classes(runner, index, crop)) for crop in crops]
        return Outcome(known, logos, company, rankings)

    results = batch.each(try_file, list(truth))
    report = measure([result for result in results if isinstance(result, Outcome)], iou)
    if as_json:
        print(report.model_dump_json(ensure_ascii=True))
    else:
        named = [*report.classes.items(), ("Overall", report.overall)]
        print_table(HEADINGS, [_row(name, figures) for name, figures in named])
    batch.finish()


def _row(name: str, figures: Figures) -> list[object]:
    count, *shares = dict(figures).values()
    return [name, count, *(None if share is None else f"{share:.1%}" for share in shares)]
