"""Putting together a name that no single frame shows whole."""

from collections.abc import Sequence
from dataclasses import replace

from haulsight.vision.boxes import Box
from haulsight.vision.clips.track import EDGE, View
from haulsight.vision.evidence import Evidence
from haulsight.vision.text.reading import Line

LEAST_OVERLAP = 2
# A word that the frame cuts off may be the end of a longer one, as "UPS" is of "GROUPS".
LONGEST_DOUBTFUL_STUB = 4


def join_views(views: Sequence[tuple[View, Evidence]], frame: Box) -> Evidence | None:
    """The lines of all views laid along the truck, in the first view's coordinates, if the frame
    cut any of them off."""
    if len(views) < 2 or not any(
        any(_cut(line, frame)) for _, each in views for line in each.lines
    ):
        return None
    origin = views[0][0].travel
    placed = []
    for view, evidence in views:
        x, y = (round(first - own) for first, own in zip(origin, view.travel, strict=True))
        placed += [replace(line, box=line.box.shift(x, y)) for line in _trimmed(evidence, frame)]
    joined: list[Line] = []
    for line in sorted(placed, key=lambda line: line.box.x1):
        for index, earlier in enumerate(joined):
            if whole := _continued(earlier, line):
                joined[index] = whole
                break
        else:
            joined.append(line)
    return Evidence(views[0][1].box, tuple(joined))


def without_stubs(evidence: Evidence, frame: Box) -> Evidence:
    whole = (
        line
        for line in evidence.lines
        if not any(_cut(line, frame)) or len(line.text) > LONGEST_DOUBTFUL_STUB
    )
    return replace(evidence, lines=tuple(whole))


def _cut(line: Line, frame: Box) -> tuple[bool, bool]:
    margin = EDGE * frame.width / 2
    return line.box.x1 <= margin, line.box.x2 >= frame.width - margin


def _trimmed(evidence: Evidence, frame: Box) -> list[Line]:
    """The letter at a cut is only part of one, and reads as anything."""
    lines = []
    for line in without_stubs(evidence, frame).lines:
        left, right = _cut(line, frame)
        kept = slice(left, len(line.text) - right)
        if line.text[kept]:
            lines.append(Line(line.box, line.text[kept], line.certainty[kept]))
    return lines


def _continued(first: Line, second: Line) -> Line | None:
    """The two as one line, if they are at the same height and the second takes up the first."""
    shorter = min(first.box.height, second.box.height)
    if first.box.grow(2 * shorter, 0).clip(second.box).area == 0:
        return None
    if first.box.clip(second.box).height < 0.5 * shorter:
        return None
    box = Box.around([first.box, second.box])
    a, b = first.text.upper(), second.text.upper()
    if a in b or b in a:
        return replace(max(first, second, key=lambda line: len(line.text)), box=box)
    for size in range(min(len(a), len(b)), LEAST_OVERLAP - 1, -1):
        if a.endswith(b[:size]):
            return Line(
                box, first.text + second.text[size:], first.certainty + second.certainty[size:]
            )
    return None
