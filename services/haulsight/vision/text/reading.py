"""Reading lines of lettering."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from haulsight.inference.models import ALPHABET, TEXT_READER
from haulsight.inference.runner import Floats, Runner, run_batched
from haulsight.media.pixels import Pixels, pad, resize, stretch_contrast
from haulsight.vision.boxes import Box
from haulsight.vision.text.lines import line_size
from haulsight.vision.text.words import plain

# Lettering seen at an angle is narrow, and reads better widened by up to this much.
MOST_WIDENING = 1.6
# A line may be squeezed this far to fit the cheaper, narrower input.
MOST_SQUEEZE = 0.8
LEAST_RUNNER_UP = 0.03
# Below the first a line is more guess than reading. Above the second a further look adds nothing.
LEAST_CONFIDENCE, LEGIBLE = 0.6, 0.95

_LETTERS = np.array([plain(character) for character in ALPHABET])


@dataclass(frozen=True)
class Line:
    box: Box
    text: str
    certainty: tuple[float, ...]  # the reader's probability for each character of the text
    runners_up: str = ""  # its second choice for each character, or a space

    @property
    def is_column(self) -> bool:
        return len(self.text) > 2 and self.box.height > 2.5 * self.box.width

    @property
    def confidence(self) -> float:
        return sum(self.certainty) / (len(self.certainty) or 1)


def read_lines(
    runner: Runner, frame: Pixels, outlines: Sequence[Floats], stretched: bool = False
) -> list[Line]:
    """One line for each outline. Its text is empty if nothing could be read."""
    cuts = (_levelled(frame, corners) for corners in outlines)
    strips = [_fitted(stretch_contrast(cut) if stretched else cut) for cut in cuts]
    lattices = run_batched(runner, TEXT_READER, strips)
    return [
        Line(bounds(corners).clip(Box.of(frame)), *_decode(lattice))
        for corners, lattice in zip(outlines, lattices, strict=True)
    ]


def bounds(corners: Floats) -> Box:
    return Box.rounded([*corners.min(0).tolist(), *corners.max(0).tolist()])


def corners_of(box: Box) -> Floats:
    return np.array([box[:2], (box.x2, box.y1), box[2:], (box.x1, box.y2)], np.float32)


def _levelled(frame: Pixels, corners: Floats) -> Pixels:
    length, tall = (max(2, round(side)) for side in line_size(corners))
    level = np.array([(0, 0), (length, 0), (length, tall)], np.float32)
    transform = cv2.getAffineTransform(corners[:3], level)
    cut = cv2.warpAffine(
        frame, transform, (length, tall), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(cut)


def _fitted(cut: Pixels) -> Pixels:
    height = TEXT_READER.sizes[0][0]
    natural = height * cut.shape[1] / cut.shape[0]
    widths = [width for _, width in TEXT_READER.sizes]
    width = next((width for width in widths if width >= natural * MOST_SQUEEZE), widths[-1])
    filled = min(width, max(height, round(natural * MOST_WIDENING)))
    return pad(resize(cut, (height, filled)), (height, width))


def _decode(lattice: Floats) -> tuple[str, tuple[float, ...], str]:
    """Greedy CTC: the likeliest column at each step, without repeats and blanks."""
    best = lattice.argmax(1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    peaks = np.maximum.reduceat(lattice, starts)[best[starts] > 0, 1:]
    columns = best[starts][best[starts] > 0] - 1
    text = "".join(ALPHABET[column] for column in columns)
    certainty = peaks[np.arange(len(text)), columns]
    # Doubt between a letter's two cases is no doubt about the letter.
    others = np.where(_LETTERS[columns, None] == _LETTERS, 0, peaks)
    certainty += 0.9 * ((peaks - others).sum(1) - certainty)
    runners_up = "".join(
        ALPHABET[row.argmax()] if row.max() >= LEAST_RUNNER_UP else " " for row in others
    )
    return text, tuple(round(min(1.0, each), 2) for each in certainty.tolist()), runners_up
