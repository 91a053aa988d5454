"""Drawing sightings on their frames."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from anyascii import anyascii
from PIL import Image, ImageDraw

from haulsight.media.clips import Frame
from haulsight.media.pixels import Pixels
from haulsight.vision.boxes import Box
from haulsight.vision.sightings import Passage, Sighting

NAMED, UNKNOWN, LOGO = "#00e676", "#ffc400", "#40c4ff"


@dataclass(frozen=True)
class Style:
    colour: str
    label: str | None

    @classmethod
    def of(cls, sighting: Sighting) -> "Style":
        names = ", ".join(company.logo_class.name for company in sighting.companies)
        return cls(NAMED, names) if names else cls(UNKNOWN, "unknown")


def annotate_frame(frame: Pixels, sightings: Sequence[Sighting]) -> Pixels:
    logos = [(logo.box, Style(LOGO, logo.name)) for each in sightings for logo in each.logos]
    return _draw(frame, logos + [(each.box, Style.of(each)) for each in sightings])


def annotate_clip(
    frames: Iterable[Frame], passages: Sequence[tuple[Passage, Style]]
) -> Iterator[tuple[float, Pixels]]:
    """A second pass over the clip, so that a truck carries its name from its first frame."""
    coming = sorted(passages, key=lambda each: -each[0].fixes[0].time)
    present = []
    for frame in frames:
        while coming and coming[-1][0].fixes[0].time <= frame.time:
            present.append(coming.pop())
        present = [each for each in present if frame.time <= each[0].end_s]
        boxes = [(_box_at(passage, frame.time), style) for passage, style in present]
        yield frame.time, _draw(frame.pixels(), boxes)


def _box_at(passage: Passage, time: float) -> Box:
    index = bisect(passage.fixes, time, key=lambda fix: fix.time)
    around = passage.fixes[max(0, index - 1) : index + 1]
    times, boxes = [fix.time for fix in around], np.array([fix.box for fix in around])
    return Box.rounded(float(np.interp(time, times, edge)) for edge in boxes.T)


def _draw(frame: Pixels, boxes: Sequence[tuple[Box, Style]]) -> Pixels:
    if not boxes:
        return frame
    image = Image.fromarray(frame)
    draw = ImageDraw.Draw(image)
    size = max(11, max(image.size) // 60)
    for box, style in boxes:
        draw.rectangle(box, outline=style.colour, width=size // 6 if style.label else 1)
        if style.label:
            label = anyascii(style.label)  # Pillow's built-in typeface has few accents
            place = box.x1 + 2, max(0, box.y1 - size - 4)
            plate = Box.rounded(draw.textbbox(place, label, font_size=size)).grow(2, 2)
            draw.rectangle(plate, fill=style.colour)
            draw.text(place, label, fill="black", font_size=size)
    return np.asarray(image)
