"""Describing a picture as a vector."""

from collections.abc import Sequence

import numpy as np

from haulsight.inference.models import MARK_DESCRIBER
from haulsight.inference.runner import Floats, Runner, run_batched
from haulsight.media.pixels import Pixels, resize


def fit_for_describing(picture: Pixels) -> Pixels:
    return resize(picture, MARK_DESCRIBER.sizes[0])


def describe(runner: Runner, pictures: Sequence[Pixels]) -> Floats:
    """One row of unit length for each picture."""
    rows = run_batched(runner, MARK_DESCRIBER, [fit_for_describing(each) for each in pictures])
    return unit(np.array(rows, np.float32).reshape(-1, *MARK_DESCRIBER.output_shape))


def unit(rows: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(rows, axis=-1, keepdims=True)
    return rows / lengths
