"""Finding the lines of lettering in a picture."""

import math

import cv2
import numpy as np

from haulsight.inference.models import TEXT_DETECTOR
from haulsight.inference.runner import Floats, Runner
from haulsight.media.pixels import Pixels, resize
from haulsight.vision.boxes import Box

# A pixel belongs to a line above the first probability; a line needs the second on average.
PIXEL_SCORE = 0.2
LINE_SCORE = 0.4
# The detector marks a line's shrunken core. This is the factor it was trained to be grown by.
UNSHRINK = 1.6
# Enlarging helps the detector find small lettering, up to about this many times.
MOST_ENLARGEMENT = 3.0
# A core this many times taller than wide is a column of characters, not one character.
COLUMN_SHAPE = 2.5


def find_lines(runner: Runner, picture: Pixels, pixel_budget: int) -> list[Floats]:
    """Each line's corners, clockwise from top left, the tallest lettering first."""
    area = Box.of(picture)
    wanted = min(pixel_budget, area.area * MOST_ENLARGEMENT**2)
    height, width = TEXT_DETECTOR.size_for(picture.shape, wanted)
    heat = runner.run(TEXT_DETECTOR, resize(picture, (height, width))[None])[0]
    contours, _ = cv2.findContours(
        (heat > PIXEL_SCORE).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    stretch = np.array([area.width / width, area.height / height], np.float32)
    lines = []
    for contour in contours:
        x, y, w, h = cv2.boundingRect(contour)
        core = heat[y : y + h, x : x + w]
        if min(w, h) < 3 or core[core > PIXEL_SCORE].mean() < LINE_SCORE:
            continue
        corners = _outline(contour.reshape(-1, 2).astype(np.float32))
        lines.append((corners + 0.5) * stretch)
    return sorted(lines, key=lambda corners: -min(line_size(corners)))


def line_size(corners: Floats) -> tuple[float, float]:
    """A line's length and height."""
    return math.dist(corners[0], corners[1]), math.dist(corners[0], corners[3])


def _outline(core: Floats) -> Floats:
    """The parallelogram around a core, grown to cover the letters.

    Lettering on a truck seen at an angle climbs while its strokes stay upright, so the ends of
    the outline are vertical: a rotated rectangle would hand the reader slanted letters.
    """
    _, (length, thickness), degrees = cv2.minAreaRect(core)
    if thickness > length:
        length, thickness, degrees = thickness, length, degrees + 90
    if length > COLUMN_SHAPE * thickness and abs(math.tan(math.radians(degrees))) > 2:
        # The reader takes a column of upright characters as a line turned on its side.
        return _outline(core[:, ::-1])[::-1, ::-1]
    slope = math.tan(math.radians(degrees))
    if abs(slope) > 1 or length < 1.3 * thickness:
        slope = 0
    margin = UNSHRINK * (length + 1) * (thickness + 1) / (2 * (length + thickness + 2))
    x, level = core[:, 0], core[:, 1] - slope * core[:, 0]
    left, right = x.min() - margin, x.max() + margin
    top, bottom = level.min() - margin, level.max() + margin
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    return np.array([(x, y + slope * x) for x, y in corners], np.float32)
