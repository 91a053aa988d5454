"""The part of a frame in which one truck's paint is looked for."""

from collections.abc import Sequence

from haulsight.media.pixels import Pixels, brighten
from haulsight.vision.boxes import Box

# The detector's box often shaves a trailer's roof, so the view reaches a little beyond it.
MARGIN_OF_WIDTH, MARGIN_OF_HEIGHT = 0.04, 0.1
LEAST_SHARE_ON_TRUCK = 0.7
GRID_CELLS = 12


class Surface:
    """Boxes are in `pixels` unless said otherwise."""

    def __init__(self, frame: Pixels, truck: Box, hidden: Sequence[Box]) -> None:
        body = _snapped(truck)
        area = body.grow(MARGIN_OF_WIDTH * body.width, MARGIN_OF_HEIGHT * body.height)
        self._area = area = area.clip(Box.of(frame))
        self.pixels = brighten(area.crop(frame))
        self.truck, *self._hidden = (each.shift(-area.x1, -area.y1) for each in (truck, *hidden))

    def holds(self, box: Box) -> bool:
        box = box.clip(Box.of(self.pixels))
        inside = box.share_in(self.truck) >= LEAST_SHARE_ON_TRUCK
        return inside and all(box.share_in(other) < 0.5 for other in self._hidden)

    def in_frame(self, box: Box) -> Box:
        return box.shift(self._area.x1, self._area.y1).clip(self._area)


def _snapped(box: Box) -> Box:
    """On a coarse grid, so that the pixel by which runtimes differ does not change a reading."""
    steps = [2 ** max(1, (side // GRID_CELLS).bit_length() - 1) for side in (box.width, box.height)]
    return Box(*(step * round(edge / step) for edge, step in zip(box, steps * 2, strict=True)))
