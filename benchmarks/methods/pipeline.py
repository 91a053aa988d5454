"""Run the pipeline on a labelled set with one method at a time taken out or swapped.

python -m benchmarks.methods.pipeline LABELS.json --catalog DIR
"""

import argparse
from pathlib import Path
from unittest.mock import patch

from benchmarks.methods import mser
from benchmarks.methods.remembering import Remembering
from benchmarks.timing import report
from haulsight.catalog.folder import index_catalog, read_catalog
from haulsight.evaluation.coco import read_labels
from haulsight.inference.backends import open_runner
from haulsight.media.images import read_image
from haulsight.settings import Settings
from haulsight.vision.boxes import Box
from haulsight.vision.frames import analyse_frame

CHANGES: dict[str, dict[str, object]] = {
    "default": {},
    "MSER proposals": {
        "evidence.find_regions": lambda _runner, view, _budget: mser.find_regions(
            view, Box.of(view)
        ),
        "evidence.PLAIN_SALIENCE": -1,
        "branches.LEAST_SALIENCE": 0.3,
    },
    "no closer read": {"lettering.MOST_CLOSER": 0},
    "no second readings": {
        "lettering.MOST_TRIMMED": 0,
        "lettering.with_runners_up": lambda best, _readings: best,
    },
    "no second choices": {"text.weighing.RUNNER_UP_SHARE": 1},
    "no voting between marks": {"branches.VOTE_SHARE": 0},
    "no lifting of shadows": {"surface.brighten": lambda view: view},
    "full read of plain trucks": {"evidence.PLAIN_SALIENCE": -1},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("labels", "--catalog"):
        parser.add_argument(name, type=Path)
    options, settings = parser.parse_args(), Settings(threads=1)
    runner, images = Remembering(open_runner(settings)), read_labels(options.labels)
    index = index_catalog(read_catalog(options.catalog), runner, settings)
    for method, changes in CHANGES.items():
        patches = [patch(f"haulsight.vision.{name}", value) for name, value in changes.items()]
        for each in patches:
            each.start()
        started, named, wrong, found = runner.clock(), list[bool](), 0, list[bool]()
        for image in images:
            sightings = analyse_frame(runner, index, read_image(image.path))
            logos = sorted(
                (logo for each in sightings for logo in each.logos), key=lambda logo: -logo.score
            )
            claimed = {each.companies[0].logo_class.name for each in sightings if each.companies}
            truth = {label.name for label in image.labels}
            named += [bool(claimed & truth)] * bool(truth & index.classes.keys())
            wrong += len(claimed - truth)
            found += [
                any(label.box.iou(logo.box) >= 0.3 for logo in logos[:10]) for label in image.labels
            ]
        patch.stopall()
        report(
            method=method,
            named=round(100 * sum(named) / len(named), 1),
            wrong=wrong,
            marks_found=round(100 * sum(found) / len(found), 1),
            ms=round(1000 * (runner.clock() - started) / len(images)),
        )


if __name__ == "__main__":
    main()
