"""Upright rectangles in pixels."""

from collections.abc import Iterable
from typing import NamedTuple

from haulsight.media.pixels import Pixels


class Box(NamedTuple):
    x1: int
    y1: int
    x2: int
    y2: int

    @classmethod
    def rounded(cls, edges: Iterable[float]) -> "Box":
        return cls(*(round(edge) for edge in edges))

    @classmethod
    def of(cls, pixels: Pixels) -> "Box":
        return cls(0, 0, pixels.shape[1], pixels.shape[0])

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        x1, y1, x2, y2 = zip(*boxes, strict=True)
        return cls(min(x1), min(y1), max(x2), max(y2))

    @property
    def width(self) -> int:
        return max(0, self.x2 - self.x1)

    @property
    def height(self) -> int:
        return max(0, self.y2 - self.y1)

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x1 + self.x2) / 2, (self.y1 + self.y2) / 2

    def clip(self, other: "Box") -> "Box":
        """The part that lies in `other`; it has no area if there is none."""
        return Box(
            max(self.x1, other.x1),
            max(self.y1, other.y1),
            min(self.x2, other.x2),
            min(self.y2, other.y2),
        )

    def grow(self, x: float, y: float) -> "Box":
        return Box.rounded((self.x1 - x, self.y1 - y, self.x2 + x, self.y2 + y))

    def shift(self, x: int, y: int) -> "Box":
        return Box(self.x1 + x, self.y1 + y, self.x2 + x, self.y2 + y)

    def scale(self, factor: float) -> "Box":
        return Box.rounded(edge * factor for edge in self)

    def iou(self, other: "Box") -> float:
        shared = self.clip(other).area
        return shared / (self.area + other.area - shared or 1)

    def share_in(self, other: "Box") -> float:
        """How much of this box lies in `other`, from 0 to 1."""
        return self.clip(other).area / (self.area or 1)

    def nesting(self, other: "Box") -> float:
        """How much of the smaller box lies in the larger."""
        return max(self.share_in(other), other.share_in(self))

    def crop(self, pixels: Pixels) -> Pixels:
        return pixels[max(0, self.y1) : self.y2, max(0, self.x1) : self.x2]
