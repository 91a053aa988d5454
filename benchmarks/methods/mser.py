"""Proposing marks that need not be lettering: groups of maximally stable extremal regions."""

import cv2
import numpy as np
from numpy.typing import NDArray

from haulsight.media.pixels import Pixels, scale
from haulsight.vision.boxes import Box
from haulsight.vision.logos.finder import Region

# Regions are sought in a copy of about this many pixels, so sizes below are shares of a truck.
WORKING_AREA = 60_000
SMALLEST_REGION = 25
LARGEST_REGION = WORKING_AREA // 5
# Only the largest regions are kept, which bounds the cost on foliage and gravel.
MOST_REGIONS = 150
# Two colours this far apart in 8-bit Lab are different paint.
PAINT_DISTANCE = 22
SMALLEST_MARK_SIDE = 10


def find_regions(frame: Pixels, area: Box) -> list[Region]:
    """Candidate marks in `area`, the most salient first, with near-duplicates dropped."""
    factor = min(2.0, (WORKING_AREA / area.area) ** 0.5)
    small = scale(area.crop(frame), factor)
    if min(small.shape[:2]) < SMALLEST_MARK_SIDE:
        return []
    lab = np.asarray(cv2.cvtColor(small, cv2.COLOR_RGB2LAB), np.uint8)
    pieces = _stable_boxes(lab)
    colours = lab.astype(np.float32)
    scored = [Region(box, _salience(colours, box)) for box in pieces]
    groups = _groups([region.box for region in scored if region.salience > 0.05])
    scored += [Region(box, _salience(colours, box)) for box in groups]
    kept: list[Region] = []
    for region in sorted(scored, key=lambda region: -region.salience):
        if region.salience > 0 and all(region.box.iou(other.box) < 0.4 for other in kept):
            kept.append(region)
    return [
        Region(region.box.scale(1 / factor).shift(*area[:2]).clip(area), region.salience)
        for region in kept
    ]


def _stable_boxes(lab: NDArray[np.uint8]) -> list[Box]:
    """MSERs of lightness and of both colour axes: paint may differ from its panel only in hue."""
    detector = cv2.MSER.create(delta=5, min_area=SMALLEST_REGION, max_area=LARGEST_REGION)
    boxes = {
        Box(x, y, x + width, y + height)
        for channel in cv2.split(lab)
        for x, y, width, height in np.reshape(detector.detectRegions(channel)[1], (-1, 4)).tolist()
        if width < 10 * height and height < 4 * width
    }
    distinct: list[Box] = []
    for box in sorted(boxes, key=lambda box: (-box.area, box)):
        if len(distinct) < MOST_REGIONS and all(box.iou(other) < 0.8 for other in distinct[-20:]):
            distinct.append(box)
    return distinct


def _groups(boxes: list[Box]) -> list[Box]:
    """The boxes around chains of neighbours of like height."""
    groups: list[list[Box]] = []
    for box in boxes:
        joined, apart = [box], []
        for group in groups:
            if any(_neighbours(box, other) for other in group):
                joined += group
            else:
                apart.append(group)
        groups = [*apart, joined]
    return [Box.around(group) for group in groups if len(group) > 1]


def _neighbours(first: Box, second: Box) -> bool:
    shorter, taller = sorted((first.height, second.height))
    return taller < 2.5 * shorter and first.grow(0.4 * shorter, 0).clip(second).area > 0


def _salience(lab: NDArray[np.float32], box: Box) -> float:
    """High for a sizeable, colourful figure with a plain surround; low for wheels and windows."""
    height, width = lab.shape[:2]
    if min(box.width, box.height) < SMALLEST_MARK_SIDE:
        return 0
    x1, y1, x2, y2 = box.grow(3, 3).clip(Box(0, 0, width - 1, height - 1))
    ring = np.concatenate([lab[y1, x1:x2], lab[y2, x1:x2], lab[y1:y2, x1], lab[y1:y2, x2]])
    panel = np.median(ring, axis=0)
    # Lightness counts half, since shade changes it across one coat of paint.
    weights = np.array([0.5, 1, 1], np.float32)
    plainness = np.mean(np.linalg.norm((ring - panel) * weights, axis=1) < PAINT_DISTANCE)
    step = 1 + max(box.width, box.height) // 40
    inside = lab[box.y1 : box.y2 : step, box.x1 : box.x2 : step].reshape(-1, 3) - panel
    figure = inside[np.linalg.norm(inside * weights, axis=1) >= PAINT_DISTANCE]
    if not len(figure):
        return 0
    cover = min(1.0, len(figure) / len(inside) / 0.15)
    colour = min(1.0, 0.25 + float(np.linalg.norm(figure[:, 1:], axis=1).mean()) / 40)
    size = min(1.0, (box.area / (0.03 * height * width)) ** 0.5)
    # Lamps, mudflaps and road lie along the bottom; sky and scenery touch the edges.
    place = 0.4 if box.centre[1] > 0.72 * height else 1
    edges = (box.x1 < 2) + (box.y1 < 2) + (box.x2 > width - 2) + (box.y2 > height - 2)
    return float(plainness**2 * cover * colour * size * place * 0.4**edges)
