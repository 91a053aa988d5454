"""What can be seen on one truck. It holds no names, so they can be derived from it again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from haulsight.inference.runner import Runner
from haulsight.media.pixels import Pixels
from haulsight.vision.boxes import Box
from haulsight.vision.logos.regions import Region, find_regions
from haulsight.vision.text.lines import find_lines
from haulsight.vision.text.reading import Line, bounds, read_lines

# Lettering is sought a little beyond the truck, to see whether a line carries on past its edge.
MARGIN = 0.03
LEAST_SHARE_ON_TRUCK = 0.85
# Nothing on a truck this small can be read or told apart.
SMALLEST_SIDE = 24
LEAST_SALIENCE = 0.3
LEAST_LINE_CONFIDENCE = 0.6

# A camera's caption gives itself away by its clock or date.
_CAPTION = re.compile(
    r"\d\d:\d\d:\d\d|\b20\d\d[-/.][01]\d[-/.][0-3]\d|\d\d?[-/.]\d\d?[-/.]20\d\d\b"
)


@dataclass(frozen=True)
class Effort:
    text_pixels: int  # the input size that the text detector may use
    lines: int
    marks: int


TRUCK_EFFORT = Effort(text_pixels=200_000, lines=10, marks=3)
WHOLE_FRAME_EFFORT = Effort(text_pixels=600_000, lines=24, marks=5)


@dataclass(frozen=True, eq=False)
class Mark:
    """A place that may hold a logo."""

    box: Box
    salience: float
    pixels: Pixels


@dataclass(frozen=True)
class Evidence:
    box: Box
    lines: tuple[Line, ...] = ()
    marks: tuple[Mark, ...] = ()


def gather_evidence(
    runner: Runner,
    frame: Pixels,
    truck: Box,
    hidden: Sequence[Box] = (),
    effort: Effort = TRUCK_EFFORT,
) -> Evidence:
    """`hidden` is what stands in front of the truck: what shows there belongs to something else."""
    if min(truck.width, truck.height) < SMALLEST_SIDE:
        return Evidence(truck)

    def on_truck(box: Box) -> bool:
        inside = box.clip(Box.of(frame)).share_in(truck) >= LEAST_SHARE_ON_TRUCK
        return inside and all(box.share_in(other) < 0.5 for other in hidden)

    area = truck.grow(MARGIN * truck.width, MARGIN * truck.height).clip(Box.of(frame))
    found = find_lines(runner, frame, area, effort.text_pixels)
    outlines = [corners for corners in found if on_truck(bounds(corners))][: effort.lines]
    lines = [line for line in read_lines(runner, frame, outlines) if line.text.strip()]
    captions = [line.box for line in lines if _CAPTION.search(line.text)]
    lines = [line for line in lines if not any(_same_row(line.box, box) for box in captions)]
    regions = [
        region
        for region in find_regions(frame, truck)
        if region.salience >= LEAST_SALIENCE and on_truck(region.box)
    ]
    marks = _distinct(_lockups(lines, regions, truck) + regions, effort.marks)
    return Evidence(
        truck,
        tuple(lines),
        tuple(Mark(mark.box, mark.salience, mark.box.crop(frame).copy()) for mark in marks),
    )


def _same_row(box: Box, caption: Box) -> bool:
    return (
        abs(box.centre[1] - caption.centre[1]) < caption.height / 2
        and box.height < 1.5 * caption.height
    )


def _lockups(lines: list[Line], regions: list[Region], truck: Box) -> list[Region]:
    """Each large line of letters with the emblem beside it, as a designer would crop it."""
    lockups = []
    for line in lines:
        box = line.box
        lettered = sum(map(str.isalpha, line.text)) > sum(map(str.isdigit, line.text))
        if not lettered or line.confidence < LEAST_LINE_CONFIDENCE or box.area < 0.004 * truck.area:
            continue
        reach = box.grow(box.height, box.height / 2)
        beside = [
            region
            for region in regions
            if reach.clip(region.box).area and region.box.area < 12 * box.area
        ][:1]
        size = min(0.7, 0.2 + 2.5 * (box.area / truck.area) ** 0.5)
        lockups.append(Region(Box.around([box, *(region.box for region in beside)]), size))
    return lockups


def _distinct(regions: list[Region], count: int) -> list[Region]:
    kept: list[Region] = []
    for region in sorted(regions, key=lambda region: -region.salience):
        covered = any(
            region.box.iou(other.box) > 0.6
            or (region.box.share_in(other.box) > 0.9 and region.salience < other.salience - 0.1)
            for other in kept
        )
        if not covered and region.salience >= LEAST_SALIENCE and len(kept) < count:
            kept.append(region)
    return kept
