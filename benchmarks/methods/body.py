"""Body types out of fold: no photo is judged by a head that learned from its truck.

python -m benchmarks.methods.body LABELS.json --work WORK [--without BODY]
"""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np
from sklearn.model_selection import GroupKFold

from benchmarks.timing import report
from haulsight.evaluation.coco import read_labels
from haulsight.inference.backends import open_runner
from haulsight.media.images import read_image
from haulsight.settings import Settings
from haulsight.vision.body import body_head
from haulsight.vision.frames import analyse_frame
from haulsight.vision.index import Index
from haulsight.vision.logos.gallery import Gallery
from training.photos import listed_photos
from training.train_body_head import described, fitted

FOLDS = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("labels", "--work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--without", help="a body type to leave out of the figures")
    options, runner, index = parser.parse_args(), open_runner(Settings()), Index([], Gallery([]))
    images = {
        each.path.resolve(): each
        for each in read_labels(options.labels)
        if each.body not in (None, options.without)
    }
    photos = [photo for photo in listed_photos(options.work / "photos") if photo.body]
    paths, views = (
        [each.path.resolve() for each in photos],
        np.array([described(runner, each) for each in photos]),
    )
    heads = dict.fromkeys(images, body_head())
    groups = [images[path].group if path in images else str(path) for path in paths]
    for learn, test in GroupKFold(FOLDS).split(paths, groups=groups):
        head = fitted(body_head(), views[learn], [photos[at].body for at in learn])
        heads |= {paths[at]: head for at in test}
    by_type, confidences = defaultdict(list), []
    for path, image in images.items():
        with patch("haulsight.vision.body.body_head", return_value=heads[path]):
            sightings = analyse_frame(runner, index, read_image(path))
        body = max(sightings, key=lambda each: each.box.area).body if sightings else None
        by_type[image.body].append(bool(body and body.type == image.body))
        confidences.append((body.confidence if body else 0, by_type[image.body][-1]))
    report(
        accuracy=round(100 * fmean(right for _, right in confidences), 1),
        balanced=round(100 * fmean(fmean(each) for each in by_type.values() if len(each) >= 5), 1),
        by_type={body: f"{sum(each)}/{len(each)}" for body, each in by_type.items()},
        confidence_and_accuracy_by_third=[
            each.mean(0).round(2).tolist() for each in np.array_split(sorted(confidences), 3)
        ],
    )


if __name__ == "__main__":
    main()
