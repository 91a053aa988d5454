"""What can be seen on one truck. It holds no names, so they can be derived from it again."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from haulsight.inference.runner import Floats, Runner
from haulsight.media.pixels import Pixels
from haulsight.vision.boxes import Box
from haulsight.vision.lettering import read_lettering
from haulsight.vision.logos.descriptors import describe
from haulsight.vision.logos.finder import Region, find_regions
from haulsight.vision.surface import Surface
from haulsight.vision.text.closer import CLOSE_PIXELS
from haulsight.vision.text.reading import LEAST_CONFIDENCE, Line
from haulsight.vision.text.rivals import with_better

# Nothing on a truck this small can be read or told apart.
SMALLEST_SIDE = 24
# A truck of this many pixels may show a legible USDOT number, which the usual effort would miss.
DETAILED_AREA = 900_000
# As shares of the truck's area and height.
LARGEST_MARK, WHEEL_HEIGHT = 0.5, 0.22
LOW_SALIENCE = 0.6
# A truck with nothing this likely on it gets only a glance from the text detector.
PLAIN_SALIENCE = 0.42

# A camera's caption gives itself away by its clock or date.
_CAPTION = re.compile(
    r"\d\d:\d\d:\d\d|\b20\d\d[-/.][01]\d[-/.][0-3]\d|\d\d?[-/.]\d\d?[-/.]20\d\d\b"
)


@dataclass(frozen=True)
class Effort:
    text_pixels: int  # the input size that the text detector may use
    mark_pixels: int  # the same for the mark finder
    lines: int
    marks: int


TRUCK_EFFORT = Effort(text_pixels=200_000, mark_pixels=150_000, lines=10, marks=5)
FULL_EFFORT = Effort(text_pixels=600_000, mark_pixels=300_000, lines=24, marks=8)


@dataclass(eq=False)
class Mark:
    """A place that may hold a logo. Its picture is fetched and described only if need be."""

    box: Box
    salience: float
    pixels: Callable[[], Pixels]
    descriptor: Floats | None = None

    def described(self, runner: Runner) -> Floats:
        if self.descriptor is None:
            self.descriptor = describe(runner, [self.pixels()])[0]
        return self.descriptor


@dataclass(frozen=True)
class Evidence:
    box: Box
    lines: tuple[Line, ...] = ()
    marks: tuple[Mark, ...] = ()
    exhaustive: bool = False  # whether every mark is worth a descriptor

    def lettering_in(self, box: Box) -> str:
        legible = (line for line in self.lines if line.confidence >= LEAST_CONFIDENCE)
        inside = with_better([], (line for line in legible if line.box.share_in(box) > 0.6))
        return " ".join(line.text for line in sorted(inside, key=lambda line: line.box.y1))


def gather_evidence(
    runner: Runner,
    frame: Pixels,
    truck: Box,
    hidden: Sequence[Box] = (),
    effort: Effort | None = None,
) -> Evidence:
    """`hidden` is what stands in front of the truck: what shows there belongs to something else."""
    if min(truck.width, truck.height) < SMALLEST_SIDE:
        return Evidence(truck)
    effort = effort or (FULL_EFFORT if truck.area > DETAILED_AREA else TRUCK_EFFORT)
    surface = Surface(frame, truck, hidden)
    regions = find_regions(runner, surface.pixels, effort.mark_pixels)
    if effort is TRUCK_EFFORT and all(each.salience < PLAIN_SALIENCE for each in regions):
        effort = replace(effort, text_pixels=CLOSE_PIXELS)
    if truck != Box.of(frame):
        regions = _on_bodywork(regions, surface.truck)
    regions = [each for each in regions if surface.holds(each.box)]
    lines = read_lettering(runner, surface, regions, effort.text_pixels, effort.lines)
    captions = [line.box for line in lines if _CAPTION.search(line.text)]

    def painted(box: Box) -> bool:
        return not any(_same_row(box, caption) for caption in captions)

    regions = [_with_its_lettering(each, lines) for each in regions]
    return Evidence(
        truck,
        tuple(replace(line, box=surface.in_frame(line.box)) for line in lines if painted(line.box)),
        tuple(
            Mark(
                surface.in_frame(each.box), each.salience, each.box.crop(surface.pixels).copy().view
            )
            for each in regions[: effort.marks]
            if painted(each.box)
        ),
    )


def _on_bodywork(regions: list[Region], truck: Box) -> list[Region]:
    """A mark is not the whole truck, and what lies at the height of the wheels is seldom one."""
    kept = [
        replace(each, salience=each.salience * LOW_SALIENCE)
        if each.box.centre[1] > truck.y2 - WHEEL_HEIGHT * truck.height
        else each
        for each in regions
        if each.box.area < LARGEST_MARK * truck.area
    ]
    return sorted(kept, key=lambda each: -each.salience)


def _with_its_lettering(region: Region, lines: Sequence[Line]) -> Region:
    """The finder's box often shaves a word's first or last letter."""
    inside = (
        line.box for line in lines if len(line.text) > 2 and line.box.share_in(region.box) > 0.6
    )
    return replace(region, box=Box.around([region.box, *inside]))


def _same_row(box: Box, caption: Box) -> bool:
    return (
        abs(box.centre[1] - caption.centre[1]) < caption.height / 2
        and box.height < 1.5 * caption.height
    )
