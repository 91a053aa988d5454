"""Fit what the gallery search removes from every descriptor, from photos of trucks.

    python training/fit_background.py PHOTO...

photos.txt lists the photos behind the committed file.
"""

import sys
from pathlib import Path

import numpy as np

from haulsight.inference.backends import open_runner
from haulsight.media.images import read_image
from haulsight.settings import Settings
from haulsight.vision.evidence import gather_evidence
from haulsight.vision.logos.descriptors import describe
from haulsight.vision.logos.gallery import BACKGROUND_FILE
from haulsight.vision.logos.regions import find_regions
from haulsight.vision.trucks import find_vehicles

CROPS_OF_EACH_KIND = 4
DIRECTIONS = 24
# Directions with much more variance than this are damped; those with less are left alone.
VARIANCE_FLOOR = 0.007


def main(photos: list[Path]) -> None:
    runner = open_runner(Settings())
    crops = []
    for frame in map(read_image, photos):
        for truck in find_vehicles(runner, frame)[:1]:
            lines = gather_evidence(runner, frame, truck.box).lines
            for kind in (lines, find_regions(frame, truck.box)):
                crops += [each.box.crop(frame) for each in kind[:CROPS_OF_EACH_KIND]]
    rows = describe(runner, crops)
    mean = rows.mean(0)
    _, singular, directions = np.linalg.svd(rows - mean, full_matrices=False)
    damping = 1 - np.sqrt(VARIANCE_FLOOR / (singular**2 / len(rows) + VARIANCE_FLOOR))
    scaled = (directions * np.sqrt(damping)[:, None])[:DIRECTIONS]
    np.savez(BACKGROUND_FILE, mean=mean.astype(np.float16), directions=scaled.astype(np.float16))


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
