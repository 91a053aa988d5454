"""Compare descriptors on the true boxes of a labelled set, against a catalog's galleries.

python -m benchmarks.methods.descriptors LABELS.json --catalog DIR --work WORK

`refusing` is the share of marks that beat all but 1% of marks' best wrong classes.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from torch import Tensor

from benchmarks.methods.local_features import BagOfWords, inliers, sift
from benchmarks.methods.remembering import Remembering
from benchmarks.timing import report
from haulsight.catalog.folder import read_catalog
from haulsight.evaluation.coco import read_labels
from haulsight.inference.backends import open_runner
from haulsight.inference.models import MARK_FINDER
from haulsight.inference.runner import Floats, Runner
from haulsight.media.images import read_image
from haulsight.media.pixels import Pixels, pad, resize
from haulsight.settings import Settings
from haulsight.vision.boxes import Box
from haulsight.vision.logos.descriptors import describe, unit
from haulsight.vision.logos.finder import STRIDE
from haulsight.vision.logos.gallery import BLENDING
from haulsight.vision.logos.head import mark_head
from training.marks.pairs import described_views
from training.train_mark_head import fit_projection

Describer = Callable[[Pixels], Floats]

PCA_WIDTH, WORDS_WEIGHT = 500, 0.4
CLOSE_CALL, INLIER_WORTH, MOST_INLIERS = 0.1, 0.005, 20


def supervised_contrastive(likeness: Tensor, same: Tensor, other: Tensor) -> Tensor:
    return -(likeness / 0.07).masked_fill(~same & ~other, -1e4).log_softmax(1)[same].mean()


def masked(runner: Runner, picture: Pixels) -> Pixels:
    """With what the finder takes for background faded towards its mean colour."""
    size, place = MARK_FINDER.sizes[0], Box(0, 0, 128, 96)
    cells = runner.run(MARK_FINDER, pad(resize(picture, (place.y2, place.x2)), size)[None])[0]
    paint = cv2.dilate(cells[: place.y2 // STRIDE, : place.x2 // STRIDE, 5], np.ones((3, 3)))
    weight = 0.4 + 0.6 * cv2.resize(paint / paint.max(), picture.shape[1::-1])[..., None]
    return np.asarray(weight * picture + (1 - weight) * picture.mean((0, 1)), np.uint8)


def patches(picture: Pixels) -> list[Pixels]:
    height, width = (max(1, round(0.7 * side)) for side in picture.shape[:2])
    rows, columns = (slice(height), slice(-height, None)), (slice(width), slice(-width, None))
    return [picture, *(picture[down, across] for down in rows for across in columns)]


def describers(runner: Runner, gallery: Sequence[Pixels], work: Path) -> dict[str, Describer]:
    def raw(picture: Pixels) -> Floats:
        return unit(describe(runner, [picture])[0])

    def learned(picture: Pixels) -> Floats:
        return mark_head().project(raw(picture))

    def both(picture: Pixels) -> Floats:
        return np.hstack([learned(picture), WORDS_WEIGHT * words(picture)])

    words = BagOfWords(gallery)
    mean, matrix = fit_projection(described_views(work), supervised_contrastive)
    directions = np.linalg.svd(np.array(list(map(both, gallery))))[2][:PCA_WIDTH]
    return {
        "SigLIP 2 alone": raw,
        "head, binomial deviance": learned,
        "head, supervised contrastive": lambda each: unit((raw(each) - mean) @ matrix),
        "SIFT bag of words": words,
        "head and words, PCA": lambda each: unit(directions @ both(each)),
        "head, soft mask": lambda each: learned(masked(runner, each)),
        "head, five patches": lambda each: unit(np.sum(list(map(learned, patches(each))), 0)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("labels", "--catalog", "--work"):
        parser.add_argument(name, type=Path)
    options, runner = parser.parse_args(), Remembering(open_runner(Settings(threads=1)))
    listed = read_catalog(options.catalog).pictures
    gallery, owners = (
        [read_image(path) for _, path in listed],
        np.array([name for name, _ in listed]),
    )
    marks = [
        (label.name, label.box.crop(read_image(image.path)))
        for image in read_labels(options.labels)
        for label in image.labels
    ]
    members = np.unique(owners)[:, None] == owners
    own = np.array([name for name, _ in marks])[:, None] == np.unique(owners)

    def judge(method: str, scores: Floats, started: float) -> None:
        top1 = (scores.argmax(1) == own.argmax(1))[own.any(1)].mean()
        refusing = (scores[own] > np.quantile(np.where(own, -1, scores).max(1), 0.99)).mean()
        taken = 1000 * (runner.clock() - started) / len(marks)
        report(
            method=method,
            top1=round(100 * top1, 1),
            refusing=round(100 * refusing, 1),
            ms=round(taken),
        )

    features = cache(lambda at: sift(gallery[at]))
    for method, describer in describers(runner, gallery, options.work).items():
        rows, started = np.array(list(map(describer, gallery))), runner.clock()
        queries = [describer(picture) for _, picture in marks]
        scores = np.array(
            [unit(members * np.exp(BLENDING * rows @ each) @ rows) @ each for each in queries]
        )
        judge(method, scores, started)
        if method == "head, binomial deviance":
            for (_, picture), row in zip(marks, scores, strict=True):
                close = np.flatnonzero(row > row.max() - CLOSE_CALL)
                for column in close[:3] if len(close) > 1 else ():
                    found = sift(picture)
                    best = max(
                        inliers(found, features(at)) for at in np.flatnonzero(members[column])
                    )
                    row[column] += INLIER_WORTH * min(best, MOST_INLIERS)
            judge("head, close calls verified by SIFT", scores, started)


if __name__ == "__main__":
    main()
