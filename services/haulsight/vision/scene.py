"""What a camera's owner says about its picture: the parts to ignore and the part to count in."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from haulsight.media.pixels import Pixels
from haulsight.vision.boxes import Box

# Corners as (x, y) shares of the frame, so that they hold at any resolution.
Polygon = Sequence[Sequence[float]]


@dataclass(frozen=True)
class Scene:
    masks: Sequence[Polygon] = ()
    region: Polygon | None = None

    def masked(self, pixels: Pixels) -> Pixels:
        """The picture with every mask painted grey, so that nothing under one is read or kept."""
        if self.masks:
            pixels = pixels.copy()
        for mask in self.masks:
            cv2.fillPoly(pixels, [_corners(mask, Box.of(pixels))], (127, 127, 127))
        return pixels

    def counts(self, vehicle: Box, frame: Box) -> bool:
        """Whether the vehicle stands in the region, going by the middle of its lower edge."""
        if self.region is None:
            return True
        foot = vehicle.centre[0], vehicle.y2 - 0.1 * vehicle.height
        return cv2.pointPolygonTest(_corners(self.region, frame), foot, False) >= 0


WHOLE_PICTURE = Scene()


def _corners(polygon: Polygon, frame: Box) -> NDArray[np.int32]:
    return np.array(
        [(round(x * frame.width), round(y * frame.height)) for x, y in polygon], np.int32
    )
