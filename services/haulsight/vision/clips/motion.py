"""Cheap measures of movement on small grey frames: how much has changed, and where things went."""

from dataclasses import dataclass

import cv2
import numpy as np

from haulsight.media.clips import Frame
from haulsight.media.pixels import Pixels
from haulsight.vision.boxes import Box

SMALL_AREA = 320 * 180
# Sensor noise and compression flicker stay under this many grey levels.
CHANGE_LEVEL = 16
# Anything lower than this share of the frame is too small to be a truck that can be counted. That
# takes in a camera's ticking clock.
LOWEST_MOVER = 0.05


def small_size(width: int, height: int) -> tuple[int, int]:
    factor = (SMALL_AREA / (width * height)) ** 0.5
    return max(32, round(height * factor)), max(32, round(width * factor))


def small_grey(frame: Frame) -> Pixels:
    return frame.grey(small_size(frame.width, frame.height))


def changed(before: Pixels, after: Pixels) -> Pixels:
    """1 where the frames differ, allowing for a change of exposure."""
    difference = cv2.blur(after.astype(np.int16) - before, (3, 3))
    exposure = np.clip(np.median(difference[::8, ::8]), -CHANGE_LEVEL, CHANGE_LEVEL)
    return np.asarray(np.abs(difference - exposure) > CHANGE_LEVEL, np.uint8)


def largest_mover(before: Pixels, after: Pixels) -> float:
    """The share of the frame spanned by the largest thing that moved: 0 for a still scene."""
    blobs = cv2.morphologyEx(changed(before, after), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    _, _, statistics, _ = cv2.connectedComponentsWithStats(blobs)
    widths, heights = statistics[1:, cv2.CC_STAT_WIDTH], statistics[1:, cv2.CC_STAT_HEIGHT]
    spans = (widths * heights)[heights >= LOWEST_MOVER * len(before)]
    return float(spans.max(initial=0)) / before.size


@dataclass(frozen=True)
class Step:
    """How a box moved between two frames, in the frame's pixels."""

    x: float
    y: float
    growth: float
    x_over_ground: float  # without the camera's own panning


class Flow:
    """Dense optical flow (OpenCV's DIS) between two small frames."""

    def __init__(self, before: Pixels, after: Pixels, frame: Box) -> None:
        finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        finder.setFinestScale(1)
        self._field = finder.calc(before, after, np.empty(0))
        self._changed = changed(before, after)
        self._scale = before.shape[1] / frame.width
        self._pan = float(np.median(self._field[::6, ::6, 0]))

    def step(self, box: Box) -> Step:
        small = box.scale(self._scale)
        inner = small.grow(-0.1 * small.width, -0.1 * small.height).clip(Box.of(self._changed))
        # A plain trailer side shows no movement, so only the pixels that changed have a say.
        rows, columns = np.nonzero(inner.crop(self._changed)) if inner.area else ((), ())
        if len(rows) < max(4, 0.02 * inner.area):
            return Step(0, 0, 0, 0)
        places = np.column_stack([columns, rows])[:: 1 + len(rows) // 400] + inner[:2]
        shifts = self._field[places[:, 1], places[:, 0]]
        middle, shift = places.mean(0), np.median(shifts, axis=0)
        offsets = places - middle
        growth = float(
            np.clip((offsets * (shifts - shift)).sum() / ((offsets**2).sum() + 1), -0.1, 0.1)
        )
        x, y = ((shift + growth * (small.centre - middle)) / self._scale).tolist()
        # A vehicle that fills much of the frame would itself be taken for the pan.
        pan = 0 if small.area > 0.3 * self._changed.size else self._pan
        return Step(x, y, growth, x - pan / self._scale)
