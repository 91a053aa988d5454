"""The one picture type, and the ways every stage scales it."""

import cv2
import numpy as np
from numpy.typing import NDArray

# Upright RGB, shape (height, width, 3).
Pixels = NDArray[np.uint8]

# A picture is dark if 70% of it is below this grey.
DARK_LEVEL = 110
# A contrast stretch saturates this share of the pixels at each end.
CLIPPED_PERCENT = 1

cv2.setNumThreads(1)  # the cores are already shared out by frame


def resize(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """Stretch to (height, width), without aliasing on the way down or blocks on the way up."""
    height, width = size
    # Halving has a fast path in OpenCV, which area averaging at any other ratio lacks.
    while pixels.shape[0] >= 2 * height and pixels.shape[1] >= 2 * width:
        even = pixels[: pixels.shape[0] & ~1, : pixels.shape[1] & ~1]
        pixels = np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    narrowed = min(width, pixels.shape[1]), min(height, pixels.shape[0])
    if pixels.shape[0] > 1.5 * height or pixels.shape[1] > 1.5 * width:
        pixels = np.asarray(cv2.resize(pixels, narrowed, interpolation=cv2.INTER_AREA))
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=cv2.INTER_CUBIC))


def scale(pixels: Pixels, factor: float) -> Pixels:
    height, width = (max(1, round(side * factor)) for side in pixels.shape[:2])
    return resize(pixels, (height, width))


def shrink(pixels: Pixels, longest_side: int) -> Pixels:
    factor = longest_side / max(pixels.shape[:2])
    return scale(pixels, factor) if factor < 1 else pixels


def pad(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """Place at the top left of a grey canvas: grey is zero to the networks."""
    canvas = np.full((*size, 3), 127, np.uint8)
    canvas[: pixels.shape[0], : pixels.shape[1]] = pixels[: size[0], : size[1]]
    return canvas


def brighten(pixels: Pixels) -> Pixels:
    """Lift the shadows of a dark or backlit picture. A well-lit one is returned as it is."""
    level = max(8.0, float(np.percentile(pixels[::4, ::4].mean(2), 70)))
    if level > DARK_LEVEL:
        return pixels
    gamma = np.log(DARK_LEVEL / 255) / np.log(level / 255)
    return np.asarray(cv2.LUT(pixels, (255 * np.linspace(0, 1, 256) ** gamma).astype(np.uint8)))


def stretch_contrast(pixels: Pixels) -> Pixels:
    step = 1 + max(pixels.shape) // 64
    low, high = np.percentile(pixels[::step, ::step], [CLIPPED_PERCENT, 100 - CLIPPED_PERCENT])
    levels = (np.arange(256) - low) * 255 / max(high - low, 50)
    return np.asarray(cv2.LUT(pixels, levels.clip(0, 255).astype(np.uint8)))
