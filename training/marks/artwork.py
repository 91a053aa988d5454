"""Invented marks: emblems, word marks and lockups of both, on a transparent ground."""

import colorsys
import io
import json
import random
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import resvg_py
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]

LONGEST_SIDE = 224
# The brands of the sets that accuracy is measured on. No network may have seen their emblems.
HELD_OUT = """
adidas amazon apple bmw citroen cocacola dhl fedex ferrari ford google hp heineken intel mcdonalds
mini nbc nike pepsi porsche puma redbull sprite starbucks texaco unicef ups usps vodafone yahoo
"""
TAGLINES = ("Transport", "Logistics", "Express", "Foods", "since 1962", "Trucking, Inc.", "Group")


class Designer:
    def __init__(self, fonts: Path, icons: Path, seed: int) -> None:
        """`icons` is the unpacked Simple Icons package."""
        self._random = random.Random(seed)
        self._fonts = sorted(
            path
            for path in fonts.rglob("*.[ot]tf")
            if not any(weight in path.name for weight in ("Thin", "Hair", "Light"))
        )
        listed = json.loads((icons / "data/simple-icons.json").read_text(encoding="utf-8"))
        self._icons = [
            icons / f"icons/{icon['slug']}.svg"
            for icon in listed
            if icon.get("license", {}).get("type", "CC0-1.0") == "CC0-1.0"
            and not icon["slug"].startswith(tuple(HELD_OUT.split()))
        ]

    def mark(self) -> Image.Image:
        choice, uniform = self._random.choice, self._random.uniform
        kind = choice(["emblem"] * 3 + ["word"] * 3 + ["beside"] * 3 + ["above"])
        plated = uniform(0, 1) < 0.22
        ground = self._colour()
        inks = [self._colour(ground if plated else None) for _ in range(2)]
        if kind == "emblem":
            mark = self._emblem(inks, plated)
        else:
            mark = self.lettering(self._name(), inks if uniform(0, 1) < 0.25 else inks[:1])
            if uniform(0, 1) < 0.3:
                line = self.lettering(choice(TAGLINES), [choice(inks)])
                mark = _stacked(mark, _sized(line, mark.height * uniform(0.25, 0.6)), uniform(0, 1))
        if kind == "beside":
            emblem = _sized(self._emblem(inks[::-1], plated), mark.height * uniform(0.9, 3.5))
            pair = [emblem, mark] if uniform(0, 1) < 0.8 else [mark, emblem]
            first, second = (each.transpose(Image.Transpose.TRANSPOSE) for each in pair)
            mark = _stacked(first, second, choice([0.5, uniform(0, 1)]))
            mark = mark.transpose(Image.Transpose.TRANSPOSE)
        elif kind == "above":
            emblem = _sized(self._emblem(inks[::-1], plated), mark.height * uniform(1.2, 4))
            mark = _stacked(emblem, mark, 0.5)
        mark = self._plate(mark, ground, inks[0]) if plated else mark
        mark.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        return mark

    def notice(self) -> Image.Image:
        """Lettering that is no mark: a telephone or fleet number."""
        layout = self._random.choice(["(###) ###-####", "####", "######", "1-800-###-####", "##"])
        digits = (self._random.choice("0123456789") if each == "#" else each for each in layout)
        return self.lettering("".join(digits), [self._colour()])

    def lettering(self, text: str, inks: list[Colour]) -> Image.Image:
        choice, uniform = self._random.choice, self._random.uniform
        font, gap = _font(choice(self._fonts)), choice([0, 0, 0, 0, -2, 4, 14])
        canvas = Image.new("RGBA", (80 * len(text) + 120, 190))
        draw, x = ImageDraw.Draw(canvas), 40.0
        stroke, arch = choice([0, 0, 1, 2, 3]), choice([0] * 9 + [uniform(10, 40)])
        outline = self._colour() if uniform(0, 1) < 0.15 else None
        for place, letter in enumerate(text):
            ink = inks[place * len(inks) // len(text)]
            y = 50 - arch * np.sin(np.pi * (place + 0.5) / len(text))
            draw.text((x, y), letter, ink, font, stroke_width=stroke, stroke_fill=outline or ink)
            x += font.getlength(letter) + gap + stroke
        if uniform(0, 1) < 0.12:
            draw.line((40, 122, x, choice([122, 112])), inks[-1], choice([3, 8]))
        lean = (1, choice([0, 0, 0.25]), -20, 0, 1, 0)
        canvas = canvas.transform(canvas.size, Image.Transform.AFFINE, lean)
        return canvas.crop(canvas.getbbox())

    def _name(self) -> str:
        choice = self._random.choice
        words = [
            "".join(
                choice("bcdfghjklmnprstvwxzrstln") + choice("aeiouaeoy") + choice(["", "", *"nrsl"])
                for _ in range(choice([1, 1, 2, 2, 3]))
            )
            for _ in range(choice([1, 1, 1, 2]))
        ]
        return choice([str.upper, str.upper, str.title, str.lower])(" ".join(words))

    def _emblem(self, inks: list[Colour], plated: bool) -> Image.Image:
        uniform = self._random.uniform
        drawn = resvg_py.svg_to_bytes(svg_path=str(self._random.choice(self._icons)), width=128)
        alpha = np.asarray(Image.open(io.BytesIO(drawn)).getchannel("A"))
        if uniform(0, 1) < 0.25:
            alpha = self._swoosh()
        elif uniform(0, 1) < 0.25:
            alpha = np.asarray(Image.fromarray(alpha).resize((round(uniform(180, 330)), 128)))
        _, parts = cv2.connectedComponents((alpha > 0).astype(np.uint8))
        colours = np.array(inks if uniform(0, 1) < 0.4 else inks[:1], np.uint8)
        emblem = Image.fromarray(np.dstack([colours[parts.astype(int) % len(colours)], alpha]))
        emblem = emblem.crop(emblem.getbbox())
        if not plated and uniform(0, 1) < 0.25:
            return self._plate(emblem, self._colour(inks[0]), inks[0])
        return emblem

    def _swoosh(self) -> NDArray[np.uint8]:
        """Tapering curved strokes, which icon sets lack and liveries are full of."""
        uniform, alpha = self._random.uniform, np.zeros((200, 340), np.uint8)
        along = np.linspace(0, 1, 30)
        bend, rise, peak = uniform(-70, 70), uniform(-50, 50), uniform(0.5, 2)
        for stroke in range(self._random.choice([1, 1, 2, 3])):
            x = 20 + along * uniform(200, 300)
            y = 80 + 24 * stroke + rise * (along - 0.5) + bend * (np.sin(np.pi * along) - 0.5)
            girth = uniform(6, 18) * np.sin(np.pi * along**peak)
            outline = np.vstack([np.c_[x, y - girth], np.c_[x, y + girth][::-1]])
            cv2.fillPoly(alpha, [outline.astype(np.int32)], 255, cv2.LINE_AA)
        if uniform(0, 1) < 0.5:
            tip = np.array([x[-1], y[-1]]) + [[uniform(-35, 25) for _ in "xy"] for _ in range(3)]
            cv2.fillPoly(alpha, [tip.astype(np.int32)], 255, cv2.LINE_AA)
        return alpha

    def _plate(self, mark: Image.Image, ground: Colour, rim: Colour) -> Image.Image:
        shape = self._random.choice(["oval", "oval", "board", "shield", "slanted"])
        spare = self._random.uniform(1.02, 1.25) * (1.25 if shape in ("oval", "shield") else 1)
        w, h = round(mark.width * spare), round(mark.height * spare + 0.05 * mark.width)
        plate = Image.new("RGBA", (w + 1, h + 1))
        draw, edge = ImageDraw.Draw(plate), self._random.choice([0, 0, 4, 8])
        if shape == "oval":
            draw.ellipse((0, 0, w, h), ground, rim, edge)
        elif shape == "board":
            draw.rounded_rectangle((0, 0, w, h), min(w, h) // 8, ground, rim, edge)
        elif shape == "shield":
            draw.polygon(
                [(0, 0), (w, 0), (w, 0.7 * h), (w / 2, h), (0, 0.7 * h)], ground, rim, edge
            )
        else:
            draw.polygon([(h / 6, 0), (w, 0), (w - h / 6, h), (0, h)], ground, rim, edge)
        plate.alpha_composite(mark, ((w - mark.width) // 2, (h - mark.height) // 2))
        return plate

    def _colour(self, against: Colour | None = None) -> Colour:
        while True:
            colour = livery_colour(self._random)
            if against is None or abs(sum(colour) - sum(against)) > 200:
                return colour


def livery_colour(chance: random.Random) -> Colour:
    """Fleets favour white, black, and strong reds, yellows, greens and blues."""
    hue = chance.choice([0, 0, 0.07, 0.14, 0.36, 0.56, 0.62, 0.66, chance.random()])
    saturation, value = chance.choice(
        [(0.03, chance.uniform(0.85, 1)), (0.1, chance.uniform(0.05, 0.3))]
        + [(chance.uniform(0.5, 1), chance.uniform(0.35, 1))] * 3
    )
    red, green, blue = colorsys.hsv_to_rgb((hue + chance.gauss(0, 0.015)) % 1, saturation, value)
    return int(255 * red), int(255 * green), int(255 * blue)


@cache
def _font(path: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, 56)


def _sized(image: Image.Image, height: float) -> Image.Image:
    """At that height, unless that would make it very long."""
    factor = min(height / image.height, 3.5 * height / image.width)
    return image.resize((max(1, round(image.width * factor)), max(1, round(image.height * factor))))


def _stacked(top: Image.Image, bottom: Image.Image, alignment: float) -> Image.Image:
    width, gap = max(top.width, bottom.width), 8
    both = Image.new("RGBA", (width, top.height + gap + bottom.height))
    both.paste(top, (round((width - top.width) * alignment), 0))
    both.paste(bottom, (round((width - bottom.width) * alignment), top.height + gap))
    return both
