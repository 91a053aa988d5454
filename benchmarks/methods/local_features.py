"""SIFT: a bag of visual words, and geometric verification."""

from collections.abc import Sequence

import cv2
import numpy as np
from sklearn.cluster import MiniBatchKMeans

from haulsight.inference.runner import Floats
from haulsight.media.pixels import Pixels, resize
from haulsight.vision.logos.descriptors import unit

SIDE, WORDS = 192, 500
RATIO = 0.8

Features = tuple[Floats, Floats]


def sift(picture: Pixels) -> Features:
    points, rows = cv2.SIFT.create().detectAndCompute(resize(picture, (SIDE, SIDE)), None)
    found = np.asarray(rows, np.float32) if points else np.zeros((0, 128), np.float32)
    return np.array([point.pt for point in points], np.float32), found


class BagOfWords:
    def __init__(self, gallery: Sequence[Pixels]) -> None:
        rows = np.vstack([sift(each)[1] for each in gallery])
        self._words = MiniBatchKMeans(min(WORDS, len(rows) // 2), random_state=0).fit(rows)

    def __call__(self, picture: Pixels) -> Floats:
        rows = sift(picture)[1]
        words = self._words.predict(rows) if len(rows) else [0]
        return unit(np.sqrt(np.bincount(words, minlength=self._words.n_clusters), dtype=np.float32))


def inliers(first: Features, second: Features) -> int:
    if min(len(first[1]), len(second[1])) < 3:
        return 0
    pairs = cv2.BFMatcher().knnMatch(first[1], second[1], 2)
    good = [best for best, next_best in pairs if best.distance < RATIO * next_best.distance]
    if len(good) < 3:
        return 0
    places = first[0][[each.queryIdx for each in good]], second[0][[each.trainIdx for each in good]]
    agreeing = cv2.estimateAffinePartial2D(*places, ransacReprojThreshold=8)[1]
    return int(np.sum(agreeing)) if agreeing is not None else 0
