import numpy as np
import pytest
from PIL import Image, ImageDraw

from haulsight.freight.companies import Carrier, LogoClass
from haulsight.results import SightingResult
from haulsight.vision.boxes import Box
from haulsight.vision.frames import analyse_frame, analyse_whole_frame
from haulsight.vision.identifiers.numbers import find_identifiers
from haulsight.vision.index import Index
from haulsight.vision.logos.gallery import Gallery
from haulsight.vision.text.reading import Line
from tests.scenes import truck_frame


def found(*texts, certainty=0.99):
    lines = [
        Line(Box(0, 40 * row, 300, 40 * row + 30), text, (certainty,) * len(text))
        for row, text in enumerate(texts)
    ]
    return [(each.type, each.value) for each in find_identifiers(lines)]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["US DOT #0456123"], [("usdot", "456123")]),
        (["USD0T1234567 MC-765432"], [("usdot", "1234567"), ("mc", "765432")]),
        (["USDOT", "1234567"], [("usdot", "1234567")]),
        (["TXDOT 1234567"], []),
        (["TX DOT 1234567"], []),
        (["GMC 250000"], []),
        (["CSQU 305438 3"], [("container", "CSQU3054383")]),
        (["CSQU", "3O5438", "3"], [("container", "CSQU3054383")]),
        (["CSQU 305438 4"], []),
        (["CSQU 305438"], []),
        (["UN 1203"], [("un", "1203")]),
        (["1203"], []),
    ],
)
def test_numbers_in_lettering(texts, expected):
    assert found(*texts) == expected


def test_an_unsure_number_without_a_check_digit_is_left_out():
    assert found("USDOT 1234567", certainty=0.7) == []


def test_a_container_number_stacked_in_a_column(runner, starter_index):
    side = Image.new("RGB", (900, 700), "#7a2a22")
    for place, character in enumerate("CSQU 305438 3"):
        ImageDraw.Draw(side).text(
            (600, 50 + 44 * place), character, "white", anchor="mm", font_size=46
        )
    (sighting,) = analyse_whole_frame(runner, starter_index, np.asarray(side))
    assert [each.value for each in sighting.identifiers] == ["CSQU3054383"]


def placard(colour, shape):
    panel = Image.new("RGBA", (260, 240))
    draw = ImageDraw.Draw(panel)
    if shape == "diamond":
        draw.polygon([(130, 0), (250, 120), (130, 240), (10, 120)], fill=colour)
        draw.rectangle((55, 90, 205, 150), fill="white")
    else:
        draw.rectangle((30, 70, 230, 170), fill=colour, outline="black", width=5)
    draw.text((130, 120), "1203", "black", anchor="mm", font_size=56, stroke_width=1)
    return panel


@pytest.mark.parametrize(
    ("colour", "shape", "expected"),
    [("#f47b16", "panel", ["1203"]), ("#d21f26", "diamond", ["1203"]), ("white", "panel", [])],
)
def test_a_un_number_needs_a_panel_or_a_placard(runner, starter_index, colour, shape, expected):
    (sighting,) = analyse_frame(runner, starter_index, truck_frame(placard(colour, shape)))
    assert [each.value for each in sighting.identifiers] == expected


def test_a_number_names_a_truck_with_no_logo(runner):
    owned = Index([LogoClass("Bex", naics="311919", usdot=("1234567",))], Gallery([]))
    listed = Index([], Gallery([]), census={"1234567": Carrier("OAKMERE", None, ("meat",))}.get)
    for index, name, sctg in ((owned, "Bex", "07"), (listed, "OAKMERE", "05")):
        (sighting,) = analyse_frame(runner, index, truck_frame("USDOT 1234567"))
        result = SightingResult.of(sighting)
        assert (result.company.name, result.commodity.sctg) == (name, sctg)
        assert result.commodity.basis == "identifier"
