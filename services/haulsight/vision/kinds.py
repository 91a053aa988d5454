"""Telling trucks from vans, and both from the cars and buses that the detector takes for them."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from haulsight.inference.runner import Floats, Runner
from haulsight.media.pixels import Pixels
from haulsight.vision.logos.descriptors import describe

KINDS_FILE = Path(__file__).with_name("kinds.npz")
# SigLIP 2's learned scale between a cosine and a logit.
SHARPNESS = 112


def kind_shares(runner: Runner, vehicle: Pixels) -> dict[str, float]:
    """How likely the picture is a truck, van, car, bus or other thing. The shares add up to 1."""
    kinds, directions = _seeds()
    logits = SHARPNESS * directions @ describe(runner, [vehicle])[0]
    weights = np.exp(logits - logits.max())
    shares: defaultdict[str, float] = defaultdict(float)
    for kind, share in zip(kinds, (weights / weights.sum()).tolist(), strict=True):
        shares[kind] += share
    return shares


@cache
def _seeds() -> tuple[list[str], Floats]:
    with np.load(KINDS_FILE) as stored:
        return stored["kinds"].tolist(), stored["directions"].astype(np.float32)
