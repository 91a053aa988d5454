"""Drawing sightings on their frame."""

from collections.abc import Iterable

import numpy as np
from anyascii import anyascii
from PIL import Image, ImageDraw

from haulsight.media.pixels import Pixels
from haulsight.vision.boxes import Box
from haulsight.vision.sightings import Sighting

NAMED, UNKNOWN, LOGO = "#00e676", "#ffc400", "#40c4ff"


def annotate(frame: Pixels, sightings: Iterable[Sighting]) -> Pixels:
    image = Image.fromarray(frame)
    draw = ImageDraw.Draw(image)
    size = max(11, max(image.size) // 60)

    def outline(box: Box, colour: str, label: str | None) -> None:
        draw.rectangle(box, outline=colour, width=size // 6 if label else 1)
        if label:
            label = anyascii(label)  # Pillow's built-in typeface has few accents
            place = box.x1 + 2, max(0, box.y1 - size - 4)
            plate = Box.rounded(draw.textbbox(place, label, font_size=size)).grow(2, 2)
            draw.rectangle(plate, fill=colour)
            draw.text(place, label, fill="black", font_size=size)

    for sighting in sightings:
        for logo in sighting.logos:
            outline(logo.box, LOGO, logo.name)
        names = ", ".join(company.logo_class.name for company in sighting.companies)
        outline(sighting.box, NAMED if names else UNKNOWN, names or "unknown")
    return np.asarray(image)
