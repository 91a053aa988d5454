"""Finding marks of any company, with haulsight's own detector."""

from dataclasses import dataclass

import numpy as np

from haulsight.inference.models import MARK_FINDER
from haulsight.inference.runner import Runner
from haulsight.media.pixels import Pixels, resize
from haulsight.vision.boxes import Box

STRIDE = 8
LEAST_SCORE = 0.2
MOST_CELLS = 150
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
    height, width = MARK_FINDER.size_for(picture.shape, pixel_budget)
    cells = runner.run(MARK_FINDER, resize(picture, (height, width))[None])[0]
    order = np.argsort(-cells[..., 4], axis=None)[:MOST_CELLS]
    rows, columns = np.unravel_index(order, cells.shape[:2])
    reaches, scores = cells[rows, columns, :4], cells[rows, columns, 4]
    centres = (np.stack([columns, rows] * 2, 1) + 0.5) * STRIDE
    stretch = [whole.width / width, whole.height / height] * 2
    edges = (centres + reaches * [-1, -1, 1, 1]) * stretch
    groups: list[tuple[Box, list[int]]] = []
    for cell in np.flatnonzero(scores >= LEAST_SCORE).tolist():
        box = Box.rounded(edges[cell].tolist())
        group = next((cells for best, cells in groups if box.iou(best) > SAME_MARK_IOU), None)
        if group is None:
            groups.append((box, group := []))
        group.append(cell)
    regions: list[Region] = []
    for _, group in groups:
        box = Box.rounded(np.average(edges[group], 0, scores[group] ** 2).tolist()).clip(whole)
        region = Region(box, float(scores[group[0]]))
        if min(box.width, box.height) >= SMALLEST_SIDE and not any(
            box.share_in(other.box) > PIECE_SHARE and region.salience < PIECE_SCORE * other.salience
            for other in regions
        ):
            regions.append(region)
    return regions
