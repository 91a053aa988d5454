"""Dropping what belongs to the picture and not to the truck: captions, clocks, station logos.

Paint moves with its truck. Whatever is still in the same place in a frame where the truck is
elsewhere was drawn over it, or shows past it.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

import cv2
from rapidfuzz import fuzz

from haulsight.inference.runner import Runner
from haulsight.media.pixels import Pixels, resize
from haulsight.vision.clips.motion import changed
from haulsight.vision.clips.sampling import Sample
from haulsight.vision.clips.track import Track, View
from haulsight.vision.evidence import Evidence
from haulsight.vision.text.reading import Line, corners_of, read_lines

MOST_WITNESSES = 2
# A frame can tell only if the truck has moved this share of its height, or its box has changed.
LEAST_MOVE = 0.4
LEAST_CHANGE = 0.35
SAME_TEXT = 70
SAME_PICTURE = 0.8
# With a truck that never moves there is no telling, so the bands where captions sit are dropped.
CAPTION_BAND = 0.12
SHORTEST_NAME = 2


def without_overlays(
    runner: Runner, evidence: Evidence, view: View, track: Track, others: Iterable[Sample]
) -> Evidence:
    """`others` are frames from before and after the track."""
    if not evidence.lines and not evidence.marks:
        return evidence
    witnesses = [sample.frame.pixels() for sample in _witnesses(view, track, others)]
    lines, marks = list(evidence.lines), list(evidence.marks)
    if not witnesses:
        middle = track.frame.grow(0, -CAPTION_BAND * track.frame.height)
        lines = [line for line in lines if line.box.share_in(middle) > 0.5]
        marks = [mark for mark in marks if mark.box.share_in(middle) > 0.5]
    for frame in witnesses:
        for line in _read_again(runner, lines, frame):
            lines = [other for other in lines if other.box.iou(line.box) < 0.5]
            marks = [mark for mark in marks if line.box.nesting(mark.box) < 0.5]
        marks = [
            mark
            for mark in marks
            if _correlation(mark.pixels(), mark.box.crop(frame)) < SAME_PICTURE
        ]
    return replace(evidence, lines=tuple(lines), marks=tuple(marks))


def _witnesses(view: View, track: Track, others: Iterable[Sample]) -> list[Sample]:
    area = view.box.scale(view.sample.grey.shape[1] / track.frame.width)

    def change(sample: Sample) -> float:
        moved = area.crop(changed(view.sample.grey, sample.grey))
        return float(moved.mean()) if moved.size else 0

    found = [sample for sample in others if change(sample) >= LEAST_CHANGE]
    for sample, travel in ((track.first, (0, 0)), (track.last, track.travel_at_last_fix)):
        if math.dist(travel, view.travel) >= LEAST_MOVE * view.box.height:
            found.append(sample)
    return sorted(found, key=change, reverse=True)[:MOST_WITNESSES]


def _read_again(runner: Runner, lines: list[Line], frame: Pixels) -> list[Line]:
    """The lines that the same place in another frame also reads as."""
    lettered = [line for line in lines if sum(map(str.isalpha, line.text)) >= SHORTEST_NAME]
    again = read_lines(runner, frame, [corners_of(line.box) for line in lettered])
    return [
        line
        for line, other in zip(lettered, again, strict=True)
        if fuzz.ratio(line.text.upper(), other.text.upper()) >= SAME_TEXT
    ]


def _correlation(first: Pixels, second: Pixels) -> float:
    first, second = (resize(each, (32, 32)) for each in (first, second))
    return float(cv2.matchTemplate(first, second, cv2.TM_CCOEFF_NORMED)[0, 0])
