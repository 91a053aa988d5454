"""Finding marks of any company, with haulsight's own detector."""

from dataclasses import dataclass

import numpy as np

from haulsight.inference.models import MARK_FINDER
from haulsight.inference.runner import Floats, Runner
from haulsight.media.pixels import Pixels, resize
from haulsight.vision.boxes import Box

STRIDE = 8
LEAST_SCORE = 0.2
MOST_CELLS = 200
SAME_MARK_IOU = 0.45
# A box inside a surer one is a piece of it, unless it is almost as sure.
PIECE_SHARE, PIECE_SCORE = 0.8, 0.8
SMALLEST_SIDE = 5


@dataclass(frozen=True)
class Region:
    box: Box
    salience: float  # from 0 to 1


def find_regions(runner: Runner, picture: Pixels, pixel_budget: int) -> list[Region]:
    """The likeliest first."""
    whole = Box.of(picture)
    size = MARK_FINDER.size_for((whole.height, whole.width * 3 // 2), pixel_budget)
    canvas, levels = _pyramid(picture, size)
    cells = runner.run(MARK_FINDER, canvas[None])[0]
    found = np.vstack([_boxes(cells, level, whole) for level in levels])
    found = found[np.argsort(-found[:, 4])[:MOST_CELLS]]
    edges, scores = found[:, :4], found[:, 4]
    regions: list[Region] = []
    left = np.ones(len(found), bool)
    while left.any():
        best = left.argmax()
        group = left & (_overlaps(edges, edges[best]) > SAME_MARK_IOU)
        group[best] = True
        left &= ~group
        box = Box.rounded(np.average(edges[group], 0, scores[group] ** 2).tolist())
        region = Region(box, float(scores[best]))
        if min(box.width, box.height) >= SMALLEST_SIDE and not any(
            box.share_in(other.box) > PIECE_SHARE and region.salience < PIECE_SCORE * other.salience
            for other in regions
        ):
            regions.append(region)
    return regions


def _overlaps(edges: Floats, box: Floats) -> Floats:
    shared = (np.minimum(edges[:, 2:], box[2:]) - np.maximum(edges[:, :2], box[:2])).clip(0).prod(1)
    both = (edges[:, 2:] - edges[:, :2]).prod(1) + (box[2:] - box[:2]).prod()
    overlaps: Floats = shared / (both - shared + 1e-6)
    return overlaps


def _pyramid(picture: Pixels, size: tuple[int, int]) -> tuple[Pixels, list[Box]]:
    """The picture at three sizes on one canvas, so that one pass finds tiny and huge marks."""
    height, third = size[0], size[1] // 3
    levels = [
        Box(0, 0, 2 * third, height),
        Box(2 * third, 0, 3 * third, height // 2),
        Box(0, 0, third // 2, height // 4).shift(9 * third // 4, 5 * height // 8),
    ]
    canvas = np.full((*size, 3), 127, np.uint8)
    for level in levels:
        picture = level.crop(canvas)[:] = resize(picture, (level.height, level.width))
    return canvas, levels


def _boxes(cells: Floats, level: Box, whole: Box) -> Floats:
    """A row for each likely cell of one level: its box in the picture, and its score."""
    own = cells[level.y1 // STRIDE : level.y2 // STRIDE, level.x1 // STRIDE : level.x2 // STRIDE]
    rows, columns = np.nonzero(own[..., 4] >= LEAST_SCORE)
    centres = (np.stack([columns, rows] * 2, 1) + 0.5) * STRIDE
    stretch = [whole.width / level.width, whole.height / level.height] * 2
    edges = (centres + own[rows, columns, :4] * [-1, -1, 1, 1]) * stretch
    return np.column_stack([edges.clip(0, whole[2:] * 2), own[rows, columns, 4]])
