"""Reading the rest of a container number of which the first pass caught only a piece."""

import re
from collections.abc import Iterator, Sequence

from haulsight.inference.runner import Runner
from haulsight.media.pixels import Pixels
from haulsight.vision.boxes import Box
from haulsight.vision.identifiers.columns import read_column
from haulsight.vision.identifiers.numbers import locate_identifiers
from haulsight.vision.text.closer import read_closer
from haulsight.vision.text.reading import Line

# With its two gaps, a number is as long as this many characters.
LENGTH = 13.5
MOST_PIECES = 2
MOST_LINES = 5

_OWNER = re.compile(r"\W*[A-Z][A-Z01][A-Z01]U(?:\W*\d.*)?")
_DIGITS = re.compile(r"\d\d")
_SIZE_CODE = re.compile(r"\d\d[A-Z]\d?")


def complete_numbers(runner: Runner, picture: Pixels, lines: Sequence[Line]) -> list[Line]:
    """The lines of a closer look that shows a whole, valid number, or none."""
    if _has_container(lines):
        return []
    pieces = [
        line
        for line in lines
        if _OWNER.fullmatch(line.text) or (line.is_column and _DIGITS.search(line.text))
    ]
    pieces.sort(key=lambda line: (bool(_SIZE_CODE.fullmatch(line.text)), -len(line.text)))
    for piece in pieces[:MOST_PIECES]:
        for closer in _looks(runner, picture, piece):
            if _has_container(closer):
                return closer
    return []


def _has_container(lines: Sequence[Line]) -> bool:
    return any(each.type == "container" for each, _ in locate_identifiers(lines))


def _looks(runner: Runner, picture: Pixels, piece: Line) -> Iterator[list[Line]]:
    box, whole = piece.box, Box.of(picture)
    pitch = (box.height if piece.is_column else box.width) / len(piece.text)
    missing = (max(0, LENGTH - len(piece.text)) + 1.5) * pitch
    if not piece.is_column:
        area = Box.rounded((box.x1 - pitch, box.y1, box.x2 + 1.5 * missing, box.y2))
        yield read_closer(runner, picture, area.grow(0, 2 * box.height), MOST_LINES)
        return
    area = box.grow(3 * pitch, missing).clip(whole)
    # The piece may be the size code, which stands beside the number.
    for shift in (0, -2, -3.5) if _SIZE_CODE.fullmatch(piece.text) else (0,):
        start = box.shift(round(shift * pitch), 0).grow(pitch / 3, 0).clip(whole)
        if start.area:
            around = Box.around([area, start.grow(2 * pitch, 0)]).clip(whole)
            yield from ([line] for line in read_column(runner, picture, around, start, pitch))
