"""A second, closer read of one place: a mark whose lettering was missed or hardly legible."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from haulsight.inference.runner import Runner
from haulsight.media.pixels import Pixels
from haulsight.vision.boxes import Box
from haulsight.vision.text.lines import find_lines
from haulsight.vision.text.reading import Line, read_lines

# The text detector's smallest input, in which a mark's lettering is large.
CLOSE_PIXELS = 40_000
MOST_LINES = 3
# A contrast stretch saturates this share of the pixels at each end.
CLIPPED_PERCENT = 1


def read_closer(runner: Runner, picture: Pixels, area: Box, count: int = MOST_LINES) -> list[Line]:
    """The lines in `area`, with its contrast stretched for faint and backlit lettering."""
    area = area.clip(Box.of(picture))
    view = _stretched(area.crop(picture))
    lines = read_lines(runner, view, find_lines(runner, view, CLOSE_PIXELS)[:count])
    return [replace(line, box=line.box.shift(*area[:2])) for line in lines if line.text.strip()]


def with_better(first: Sequence[Line], second: Sequence[Line]) -> list[Line]:
    """Both readings as one. Where they cover the same place, the more legible is kept."""
    lines = list(first)
    for line in second:
        rivals = [other for other in lines if line.box.nesting(other.box) > 0.6]
        if _legibility(line) > sum(map(_legibility, rivals)):
            lines = [other for other in lines if other not in rivals] + [line]
    return lines


def _legibility(line: Line) -> float:
    """About the number of characters that are right, less those that are wrong."""
    characters = zip(line.text, line.certainty, strict=True)
    return sum(2 * sure - 1 for character, sure in characters if character.isalnum()) + 0.01


def _stretched(view: Pixels) -> Pixels:
    step = 1 + max(view.shape) // 64
    low, high = np.percentile(view[::step, ::step], [CLIPPED_PERCENT, 100 - CLIPPED_PERCENT])
    levels = (np.arange(256) - low) * 255 / max(high - low, 50)
    return np.asarray(cv2.LUT(view, levels.clip(0, 255).astype(np.uint8)))
