"""Telling a UN number from a fleet number, by the orange panel or the placard that it is on."""

import re
from dataclasses import replace

import cv2
import numpy as np

from haulsight.media.pixels import Pixels
from haulsight.vision.boxes import Box
from haulsight.vision.text.reading import Line

LEAST_SHARE, MOST_AROUND = 0.45, 0.25
# Hues, of 180. A placard is red, yellow, green or blue, or else white, which nothing tells apart.
ORANGE = (7, 21)
LEAST_SATURATION = 120


def labelled(line: Line, picture: Pixels) -> Line:
    """The line with "UN" put before it, if it is four digits on a hazard sign."""
    if not re.fullmatch(r"[0-3]\d{3}", line.text.strip()) or not _is_on_sign(line.box, picture):
        return line
    certainty = (1, 1, 1, *line.certainty)
    return replace(line, text=f"UN {line.text}", certainty=certainty, runners_up="")


def _is_on_sign(box: Box, picture: Pixels) -> bool:
    """The colour must end close by: an orange or red truck's own number is no placard."""
    (x, y), width = box.centre, box.width

    def patch(right: float, down: float) -> Box:
        return Box.rounded((x + right * width, y + down * width) * 2).grow(width / 10, width / 12)

    if _coloured(box, picture, ORANGE) >= LEAST_SHARE:
        beyond = [patch(side, 0) for side in (-1.3, 1.3)] + [patch(0, 0.9)]
        return all(_coloured(each, picture, ORANGE) <= MOST_AROUND for each in beyond)
    tips = [_coloured(patch(0, side), picture) for side in (-0.4, 0.4)]
    corners = [
        _coloured(patch(across, down), picture) for across in (-0.8, 0.8) for down in (-0.7, 0.7)
    ]
    return (
        min(tips) >= LEAST_SHARE and max(corners) <= MOST_AROUND and _coloured(box, picture) < 0.5
    )


def _coloured(area: Box, picture: Pixels, hues: tuple[int, int] = (0, 180)) -> float:
    area = area.clip(Box.of(picture))
    if not area.area:
        return 0
    hsv = cv2.cvtColor(area.crop(picture), cv2.COLOR_RGB2HSV)
    return float(
        np.mean(cv2.inRange(hsv, (hues[0], LEAST_SATURATION, 70), (hues[1], 255, 255)) > 0)
    )
