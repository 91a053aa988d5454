"""Cosine search among the descriptors of every class's pictures."""

from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from haulsight.inference.models import MARK_DESCRIBER
from haulsight.inference.runner import Floats
from haulsight.vision.logos.descriptors import unit

BACKGROUND_FILE = Path(__file__).with_name("background.npz")


class Likeness(NamedTuple):
    name: str
    score: float


class Gallery:
    def __init__(self, pictures: Collection[tuple[str, Floats]]) -> None:
        """Each picture is its class's name and its descriptor."""
        owners = np.array([name for name, _ in pictures], object)
        self._names, self._owners = np.unique(owners, return_inverse=True)
        rows = np.array([row for _, row in pictures], np.float32).reshape(
            -1, *MARK_DESCRIBER.output_shape
        )
        self._rows = _without_background(rows)

    def __len__(self) -> int:
        return len(self._rows)

    def rank(self, descriptor: Floats, count: int) -> list[Likeness]:
        """The classes whose nearest picture is most like the descriptor, best first."""
        best = np.zeros(len(self._names), np.float32)
        np.maximum.at(best, self._owners, self._rows @ _without_background(descriptor[None])[0])
        order = np.argsort(-best, kind="stable")[:count]
        return [Likeness(self._names[index], min(1.0, float(best[index]))) for index in order]


def _without_background(rows: Floats) -> Floats:
    """Remove what all small crops of trucks share, and damp the ways in which they mostly differ.

    Raw descriptors of unrelated marks reach a cosine of 0.9, mainly because both are blurred paint.
    """
    mean, directions = _background()
    centred = rows - mean
    return unit(centred - centred @ directions.T @ directions)


@cache
def _background() -> tuple[Floats, Floats]:
    with np.load(BACKGROUND_FILE) as stored:
        return stored["mean"].astype(np.float32), stored["directions"].astype(np.float32)
