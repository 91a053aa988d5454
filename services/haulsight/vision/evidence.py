"""What can be seen on one truck. It holds no names, so they can be derived from it again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from haulsight.inference.runner import Runner
from haulsight.media.pixels import Pixels, brighten
from haulsight.vision.boxes import Box
from haulsight.vision.logos.regions import Region, find_regions
from haulsight.vision.text.lines import find_lines
from haulsight.vision.text.reading import Line, bounds, read_lines

# The detector's box often shaves a trailer's roof, so the view reaches a little beyond it.
MARGIN_OF_WIDTH, MARGIN_OF_HEIGHT = 0.04, 0.1
LEAST_SHARE_ON_TRUCK = 0.7
GRID_CELLS = 12
# Nothing on a truck this small can be read or told apart.
SMALLEST_SIDE = 24
LEAST_SALIENCE = 0.3
# Beside large lettering, a fainter shape is taken for its emblem.
LEAST_EMBLEM_SALIENCE = 0.2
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

    body = _snapped(truck).clip(Box.of(frame))
    area = body.grow(MARGIN_OF_WIDTH * body.width, MARGIN_OF_HEIGHT * body.height).clip(
        Box.of(frame)
    )
    view = brighten(area.crop(frame))

    def placed(box: Box) -> Box:
        return box.clip(Box.of(view)).shift(area.x1, area.y1)

    def on_truck(box: Box) -> bool:
        inside = placed(box).share_in(truck) >= LEAST_SHARE_ON_TRUCK
        return inside and all(placed(box).share_in(other) < 0.5 for other in hidden)

    found = find_lines(runner, view, effort.text_pixels)
    outlines = [corners for corners in found if on_truck(bounds(corners))][: effort.lines]
    lines = [line for line in read_lines(runner, view, outlines) if line.text.strip()]
    captions = [line.box for line in lines if _CAPTION.search(line.text)]
    lines = [line for line in lines if not any(_same_row(line.box, box) for box in captions)]
    regions = find_regions(view, body.shift(-area.x1, -area.y1))
    regions = [region for region in regions if on_truck(region.box)]
    marks = _distinct(_lockups(lines, regions, body) + regions, effort.marks)
    return Evidence(
        truck,
        tuple(replace(line, box=placed(line.box)) for line in lines),
        tuple(Mark(placed(mark.box), mark.salience, mark.box.crop(view).copy()) for mark in marks),
    )


def _snapped(box: Box) -> Box:
    """On a coarse grid, so that the pixel by which runtimes differ does not change a reading."""
    steps = [2 ** max(1, (side // GRID_CELLS).bit_length() - 1) for side in (box.width, box.height)]
    return Box(*(step * round(edge / step) for edge, step in zip(box, steps * 2, strict=True)))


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
        reach = box.grow(1.5 * box.height, box.height / 2)
        beside = [
            region
            for region in regions
            if region.salience >= LEAST_EMBLEM_SALIENCE
            and reach.clip(region.box).area
            and region.box.share_in(box) < 0.7
            and region.box.area < 12 * box.area
            and region.box.height < 4 * box.height
        ][:2]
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
