"""Putting together a name that no single frame shows whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from haulsight.vision.boxes import Box
from haulsight.vision.clips.track import EDGE, View
from haulsight.vision.evidence import Evidence
from haulsight.vision.text.reading import Line

LEAST_OVERLAP = 2
MOST_JOINED = 10
# A word that the frame cuts off may be the end of a longer one, as "UPS" is of "GROUPS".
LONGEST_DOUBTFUL_STUB = 4


@dataclass(frozen=True)
class _Piece:
    line: Line
    cut_left: bool
    cut_right: bool


def join_views(views: Sequence[tuple[View, Evidence]], frame: Box) -> Evidence | None:
    """The lines that the frame's sides cut off, each continued through the following views."""
    joined: list[Line] = []
    unfinished: list[Line] = []
    # From the truck's left end to its right, whichever way it went.
    in_time = sorted(views, key=lambda each: each[0].time)
    went_right = in_time[-1][0].travel[0] > in_time[0][0].travel[0]
    for _, evidence in reversed(in_time) if went_right else in_time:
        for piece in _pieces(evidence, frame):
            line = piece.line
            for start in unfinished if piece.cut_left else ():
                if whole := _continued(start, piece.line):
                    unfinished.remove(start)
                    joined.append(line := whole)
                    break
            if piece.cut_right:
                unfinished.append(line)
    return Evidence(views[0][1].box, tuple(joined[::-1][:MOST_JOINED])) if joined else None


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


def _pieces(evidence: Evidence, frame: Box) -> Iterator[_Piece]:
    """The letter at a cut is only part of one, and reads as anything, so it is left off."""
    for line in evidence.lines:
        left, right = _cut(line, frame)
        kept = slice(left, len(line.text) - right)
        if (left or right) and line.text[kept]:
            yield _Piece(Line(line.box, line.text[kept], line.certainty[kept]), left, right)


def _continued(first: Line, second: Line) -> Line | None:
    """The two as one line, if they are at the same height and the second takes up the first."""
    level = Box(first.box.x1, second.box.y1, first.box.x2, second.box.y2)
    if first.box.clip(level).height < 0.5 * min(first.box.height, second.box.height):
        return None
    start, rest = first.text.upper(), second.text.upper()
    for size in range(min(len(start), len(rest)), LEAST_OVERLAP - 1, -1):
        if start.endswith(rest[:size]):
            text, certainty = (
                first.text + second.text[size:],
                first.certainty + second.certainty[size:],
            )
            return Line(Box.around([first.box, second.box]), text, certainty)
    return None
