"""A truck's colours and pattern, as cheap signs of whether two views show the same one."""

import cv2
import numpy as np

from haulsight.inference.runner import Floats
from haulsight.media.pixels import Pixels, resize

BINS = (8, 6, 6)
# Paint stays near the middle of Lab's colour axes, so the bins are spent there.
COLOUR_SPAN = (92, 164)


def look_of(truck: Pixels) -> Floats:
    """Of unit length: the product of two looks is 1 for the same colours and 0 for none shared."""
    # The border of a box is mostly scenery, which all trucks at one camera share.
    lab = cv2.cvtColor(resize(truck, (28, 56))[3:-3, 4:-4], cv2.COLOR_RGB2LAB)
    lab[..., 1:] = lab[..., 1:].clip(COLOUR_SPAN[0], COLOUR_SPAN[1] - 1)
    counts = cv2.calcHist(
        [lab], [0, 1, 2], None, BINS, (0, 256, *COLOUR_SPAN, *COLOUR_SPAN)
    ).ravel()
    return np.asarray(np.sqrt(counts / counts.sum()), np.float32)


def pattern_of(truck: Pixels) -> Floats:
    """Of unit length: the product of two patterns is their correlation of light and dark."""
    grey = resize(truck, (12, 24)).mean(2, dtype=np.float32).ravel()
    grey -= grey.mean()
    pattern: Floats = grey / max(float(np.linalg.norm(grey)), 1)
    return pattern
