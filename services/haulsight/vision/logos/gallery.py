"""Cosine search among the descriptors of every class's pictures."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from haulsight.inference.runner import Floats
from haulsight.vision.logos.descriptors import unit
from haulsight.vision.logos.head import mark_head
from haulsight.vision.logos.neighbours import Neighbours
from haulsight.vision.tuning import NO_LOGO, Correction, softmax

NEAREST = 100
# A class is compared as a blend of its pictures, weighted this sharply towards those most like
# the mark. So its several marks stay apart, while shots of one mark cancel each other's noise.
BLENDING = 8


class Likeness(NamedTuple):
    name: str
    score: float  # a cosine
    confidence: float


class Gallery:
    def __init__(self, pictures: Collection[tuple[str, Floats]]) -> None:
        """Each picture is its class's name and its descriptor."""
        self._owners = [name for name, _ in pictures]
        self.names = frozenset(self._owners)
        if pictures:
            self._rows = Neighbours(mark_head().project(np.array([row for _, row in pictures])))

    def __len__(self) -> int:
        return len(self._owners)

    def rank(
        self, descriptor: Floats, count: int, correction: Correction | None = None
    ) -> list[Likeness]:
        """The classes most like the descriptor, best first."""
        if not self._owners:
            return []
        query = mark_head().project(descriptor)
        names, scores, logits = self.compare(query)
        if correction:
            logits += correction.logits([*names, NO_LOGO], query)
        shares = softmax(logits)
        return [
            Likeness(names[place], float(scores[place]), float(shares[place]))
            for place in np.argsort(-logits[:-1])[:count]
        ]

    def compare(self, query: Floats) -> tuple[list[str], Floats, Floats]:
        """The classes near a projected descriptor, their likenesses, and the head's logits."""
        places, rows = self._rows.nearest(query, NEAREST)
        found, owners = np.unique([self._owners[place] for place in places], return_inverse=True)
        weights = (np.arange(len(found))[:, None] == owners) * np.exp(BLENDING * rows @ query)
        scores = (unit(weights @ rows) @ query).clip(0, 1)
        return found.tolist(), scores, mark_head().logits(scores, len(self.names))
