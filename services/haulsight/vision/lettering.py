"""Reading a truck's lettering: one pass over all of it, then second looks where it is unsure."""

from collections.abc import Iterable, Sequence

import numpy as np

from haulsight.inference.runner import Floats, Runner
from haulsight.vision.identifiers.completing import complete_numbers
from haulsight.vision.identifiers.placards import labelled
from haulsight.vision.logos.finder import Region
from haulsight.vision.surface import Surface
from haulsight.vision.text.closer import read_closer
from haulsight.vision.text.lines import find_lines
from haulsight.vision.text.reading import LEGIBLE, Line, bounds, read_lines
from haulsight.vision.text.rivals import with_better, with_runners_up

# Unsure lines are read again without this share of their height, above and below.
MOST_TRIMMED, TRIM = 3, 0.1
# A likely mark that is still unread is searched for lines from closer.
MOST_CLOSER, CLOSER_SALIENCE = 3, 0.35


def read_lettering(
    runner: Runner, surface: Surface, regions: Sequence[Region], pixels: int, most_lines: int
) -> list[Line]:
    view = surface.pixels

    def kept(lines: Iterable[Line]) -> list[Line]:
        return [line for line in lines if line.text.strip() and surface.holds(line.box)]

    found = find_lines(runner, view, pixels)
    outlines = [corners for corners in found if surface.holds(bounds(corners))][:most_lines]
    first = read_lines(runner, view, outlines)
    unsure = [each for each, line in zip(outlines, first, strict=True) if _is_unsure(line)]
    again = list(map(_trimmed, unsure[:MOST_TRIMMED]))
    second = kept(read_lines(runner, view, again, stretched=True))
    lines = with_better(kept(first), second)
    for region in regions[:MOST_CLOSER]:
        if region.salience >= CLOSER_SALIENCE and not _is_read(region, lines):
            margin = 0.3 * region.box.height
            area = region.box.grow(margin + region.box.width / 5, margin)
            closer = kept(read_closer(runner, view, area))
            lines, second = with_better(lines, closer), second + closer
    lines = with_runners_up(lines + complete_numbers(runner, view, lines), first + second)
    return [labelled(line, view) for line in lines]


def _is_unsure(line: Line) -> bool:
    return sum(map(str.isalpha, line.text)) > 1 and line.confidence < LEGIBLE and not line.is_column


def _trimmed(corners: Floats) -> Floats:
    inward = TRIM * (corners[3] - corners[0])
    trimmed: Floats = corners + np.array([inward, inward, -inward, -inward])
    return trimmed


def _is_read(region: Region, lines: Sequence[Line]) -> bool:
    inside = [line for line in lines if line.box.nesting(region.box) > 0.5 and len(line.text) > 2]
    return bool(inside) and max(inside, key=lambda line: line.box.area).confidence >= LEGIBLE
