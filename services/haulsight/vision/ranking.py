"""Ranking the catalog's classes for a picture that is already cut to one logo."""

from collections import defaultdict

import numpy as np

from haulsight.inference.runner import Runner
from haulsight.media.pixels import Pixels, shrink
from haulsight.vision.boxes import Box
from haulsight.vision.index import Index
from haulsight.vision.logos.descriptors import describe
from haulsight.vision.text.lines import find_lines
from haulsight.vision.text.reading import read_lines

# A cut logo's lettering is large, so the text detector's smallest input finds it.
TEXT_PIXELS = 40_000
MOST_LINES = 4
# Lettering that only resembles a name, or that several fleets paint, ranks below any real match.
RESEMBLANCE_CEILING = 0.02
CONTESTED_SCORE = 0.5


def rank_classes(runner: Runner, index: Index, logo: Pixels, count: int = 5) -> dict[str, float]:
    """The best classes by either branch, best first, with no threshold."""
    framed = _with_margin(logo)
    lines = read_lines(runner, framed, find_lines(runner, framed, TEXT_PIXELS)[:MOST_LINES])
    found = [
        (RESEMBLANCE_CEILING * score, name)
        for name, score in index.names.nearest(lines, count).items()
    ]
    for match in index.names.match(lines, Box.of(framed)):
        score = CONTESTED_SCORE if match.contested else match.score
        found += [(score, name) for name in match.companies]
    if len(index.gallery):
        ranked = index.gallery.rank(describe(runner, [logo])[0], count, index.tuning.marks)
        found += [(each.confidence, each.name) for each in ranked]
    # Each branch that speaks for a class takes away some of the doubt.
    doubts: defaultdict[str, float] = defaultdict(lambda: 1)
    for score, name in found:
        doubts[name] *= 1 - score
    return {name: 1 - doubts[name] for name in sorted(doubts, key=doubts.__getitem__)[:count]}


def _with_margin(logo: Pixels) -> Pixels:
    """The text detector misses lettering that fills its input, so extend the logo's background."""
    logo = shrink(logo, 512)
    height, width = logo.shape[:2]
    top, left = max(height // 4, (width // 2 - height) // 2), width // 6
    background = np.median(np.concatenate([logo[0], logo[-1], logo[:, 0], logo[:, -1]]), axis=0)
    framed = np.full((height + 2 * top, width + 2 * left, 3), background, np.uint8)
    framed[top : top + height, left : left + width] = logo
    return framed
