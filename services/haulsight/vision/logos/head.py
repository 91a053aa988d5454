"""The learned head on the describer: where marks are compared, and what a likeness is worth."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from haulsight.inference.models import TRAINED
from haulsight.inference.runner import Floats
from haulsight.vision.logos.descriptors import unit

HEAD_FILE = TRAINED / "mark_head.npz"
WIDTH = 256
MOST_LIKENESS = 0.99
# However few classes have pictures, most marks on a road are other fleets'.
OTHER_FLEETS = 5


@dataclass(frozen=True, eq=False)
class Head:
    mean: Floats
    matrix: Floats
    odds: Floats

    def project(self, descriptors: Floats) -> Floats:
        """Raw descriptors of unrelated marks reach a cosine of 0.9, since both are blurred paint.
        The projection keeps what tells marks apart and drops what light and blur change."""
        return unit((descriptors - self.mean) @ self.matrix)

    def logits(self, likenesses: Floats, classes: int) -> Floats:
        """For the mark being each class's, and last for its being a stranger's. A stranger's best
        likeness rises with the number of classes, so more of them ask for more proof."""
        sharpness, stranger, crowding = self.odds
        own = sharpness * np.arctanh(likenesses.clip(max=MOST_LIKENESS))
        return np.append(own, stranger + crowding * math.log(classes + OTHER_FLEETS)).astype(
            np.float32
        )


@cache
def mark_head() -> Head:
    with np.load(HEAD_FILE) as stored:
        return Head(**{name: values.astype(np.float32) for name, values in stored.items()})
