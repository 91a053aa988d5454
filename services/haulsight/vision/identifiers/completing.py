"""Reading the rest of a container number of which the first pass caught only a piece."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from haulsight.inference.runner import Runner
from haulsight.media.pixels import Pixels
from haulsight.vision.boxes import Box
from haulsight.vision.identifiers.numbers import locate_identifiers
from haulsight.vision.text.lines import find_lines
from haulsight.vision.text.reading import Line, read_lines

# With its two gaps, a number is as long as this many characters.
LENGTH = 13.5
MOST_PIECES = 2
CLOSE_PIXELS = (200_000, 40_000)
MOST_LINES = 5

_OWNER = re.compile(r"\W*[A-Z][A-Z01][A-Z01]U(?:\W*\d.*)?")
_SERIAL = re.compile(r".{0,5}?\d{5,6}.{0,2}")


def complete_numbers(runner: Runner, picture: Pixels, lines: Sequence[Line]) -> list[Line]:
    """The lines of a closer look that shows a whole, valid number, or none."""
    if _has_container(lines):
        return []
    pieces = [line for line in lines if _OWNER.fullmatch(line.text)]
    pieces += [line for line in lines if line.is_column and _SERIAL.fullmatch(line.text)]
    for piece in pieces[:MOST_PIECES]:
        for closer in _looks(runner, picture, piece):
            if _has_container(closer):
                return closer
    return []


def _has_container(lines: Sequence[Line]) -> bool:
    return any(each.type == "container" for each, _ in locate_identifiers(lines))


def _looks(runner: Runner, picture: Pixels, piece: Line) -> Iterator[list[Line]]:
    box, column, count = piece.box, piece.is_column, sum(map(str.isalnum, piece.text))
    pitch = (box.height if column else box.width) / count
    missing = max(0, LENGTH - count - (count > 4)) * pitch + pitch
    before, after = (pitch, missing) if _OWNER.fullmatch(piece.text) else (missing, 2 * pitch)
    if column:
        area = Box.rounded((box.x1, box.y1 - before, box.x2, box.y2 + after)).grow(2 * pitch, 0)
    else:
        area = Box.rounded((box.x1 - before, box.y1, box.x2 + 1.5 * after, box.y2))
        area = area.grow(0, 2 * box.height)
    area = area.clip(Box.of(picture))
    # Turned on its side, a column is a line like any other.
    view = np.ascontiguousarray(np.rot90(area.crop(picture), column))
    for pixels in CLOSE_PIXELS:
        outlines = find_lines(runner, view, pixels)
        outlines.sort(key=lambda corners: -np.ptp(corners[:, 0]))
        lines = read_lines(runner, view, outlines[:MOST_LINES])
        yield [replace(line, box=_turned_back(line.box, area, column)) for line in lines]


def _turned_back(box: Box, area: Box, column: bool) -> Box:
    if column:
        box = Box(area.width - box.y2, box.x1, area.width - box.y1, box.x2)
    return box.shift(area.x1, area.y1)
