"""Choosing between several readings of the same lettering."""

import re
from collections.abc import Iterable, Sequence

from haulsight.vision.text.reading import LEAST_CONFIDENCE, LEGIBLE, Line
from haulsight.vision.text.words import lettering_key

SAME_PLACE = 0.6
# Three letters or more, but not the owner code that begins a container number.
_NAME = re.compile(r"(?![A-Z]{3}U$)[A-Z]{3,}")


def with_better(first: Iterable[Line], second: Iterable[Line]) -> list[Line]:
    """Both readings as one. Where they cover the same place, the more legible is kept."""
    lines = list(first)
    for line in second:
        rivals = _at(line, lines)
        if _legibility(line) > sum(map(_legibility, rivals)):
            lines = [other for other in lines if other not in rivals] + [line]
    return lines


def with_runners_up(best: Sequence[Line], readings: Iterable[Line]) -> list[Line]:
    """Where no reading is sure, the less legible one is often the right one. Numbers get no such
    second chance, since nothing would show which of two is wrong."""
    lines = list(best)
    for line in readings:
        letters = lettering_key(line.text)
        plausible = _NAME.fullmatch(letters) and line.confidence > LEAST_CONFIDENCE
        if plausible and not any(_settles(other, letters) for other in _at(line, lines)):
            lines.append(line)
    return lines


def _at(line: Line, lines: Iterable[Line]) -> list[Line]:
    return [other for other in lines if line.box.nesting(other.box) > SAME_PLACE]


def _settles(line: Line, letters: str) -> bool:
    own = lettering_key(line.text)
    return letters in own or (line.confidence >= LEGIBLE and len(own) >= len(letters))


def _legibility(line: Line) -> float:
    """About the number of characters that are right, less those that are wrong."""
    characters = zip(line.text, line.certainty, strict=True)
    return sum(2 * sure - 1 for character, sure in characters if character.isalnum()) + 0.01
