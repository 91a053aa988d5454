"""A second, closer read of one place: a mark whose lettering was missed or hardly legible."""

from dataclasses import replace

from haulsight.inference.runner import Runner
from haulsight.media.pixels import Pixels, stretch_contrast
from haulsight.vision.boxes import Box
from haulsight.vision.text.lines import find_lines
from haulsight.vision.text.reading import Line, read_lines

# The text detector's smallest input, in which a mark's lettering is large.
CLOSE_PIXELS = 40_000
MOST_LINES = 3


def read_closer(runner: Runner, picture: Pixels, area: Box, count: int = MOST_LINES) -> list[Line]:
    """The lines in `area`, with its contrast stretched for faint and backlit lettering."""
    area = area.clip(Box.of(picture))
    view = stretch_contrast(area.crop(picture))
    lines = read_lines(runner, view, find_lines(runner, view, CLOSE_PIXELS)[:count])
    return [replace(line, box=line.box.shift(*area[:2])) for line in lines if line.text.strip()]
