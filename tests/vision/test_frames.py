import numpy as np
import pytest
from PIL import Image, ImageDraw

from haulsight.demo.drawing import draw_emblem, draw_lettering, draw_road
from haulsight.freight.companies import LogoClass
from haulsight.media.images import read_image
from haulsight.vision.boxes import Box
from haulsight.vision.frames import analyse_frame, analyse_whole_frame
from haulsight.vision.index import Index
from haulsight.vision.logos.descriptors import describe
from haulsight.vision.logos.gallery import Gallery
from tests.scenes import truck_frame, truck_scene


def names(sightings):
    return [[company.logo_class.name for company in sighting.companies] for sighting in sightings]


def test_one_truck_is_named_by_lettering_and_one_by_its_emblem(runner, demo, demo_index):
    left, right = sorted(
        analyse_frame(runner, demo_index, read_image(demo[0])), key=lambda s: s.box
    )
    assert names([left, right]) == [["Quillbrook Creamery"], ["Solvane Orchards"]]
    assert (left.logos[0].branch, right.logos[0].branch) == ("text", "image")
    assert left.box.iou(Box(50, 323, 900, 640)) > 0.8


def stranger_emblem():
    emblem = Image.new("RGBA", (260, 260))
    ImageDraw.Draw(emblem).regular_polygon(
        (130, 130, 125), 5, fill="#e8710a", outline="navy", width=18
    )
    return emblem


@pytest.mark.parametrize("livery", [None, "Harrowgate Mills", stranger_emblem()])
def test_strangers_stay_unknown(runner, demo_index, livery):
    assert names(analyse_frame(runner, demo_index, truck_frame(livery))) == [[]]


def test_a_billboard_names_no_truck_but_counts_in_whole_frame_mode(runner, demo_index):
    scene = truck_scene()
    ImageDraw.Draw(scene).rectangle((200, 20, 1100, 190), fill="white")
    lettering = draw_lettering("QUILLBROOK")
    scene.paste(lettering, (240, 50), lettering)
    frame = np.asarray(scene)
    assert names(analyse_frame(runner, demo_index, frame)) == [[]]
    assert names(analyse_whole_frame(runner, demo_index, frame)) == [["Quillbrook Creamery"]]


def test_a_dated_caption_across_a_truck_names_nothing(runner, demo_index):
    scene = truck_scene()
    ImageDraw.Draw(scene).text(
        (200, 330), "QUILLBROOK     2027-01-02 08:15:00", "black", font_size=30
    )
    assert names(analyse_frame(runner, demo_index, np.asarray(scene))) == [[]]


def test_the_shipper_is_the_company_whatever_the_size_of_its_name(runner, starter_index):
    livery = Image.new("RGBA", (900, 260))
    livery.alpha_composite(draw_lettering("XTRA LEASE"))
    livery.alpha_composite(draw_lettering("Frito-Lay").reduce(2), (500, 190))
    found = analyse_frame(runner, starter_index, truck_frame(livery))
    assert names(found) == [["Frito-Lay", "XTRA Lease"]]


def test_a_shared_word_goes_to_the_fleet_whose_emblem_is_beside_it(runner):
    livery = Image.new("RGBA", (650, 260))
    livery.alpha_composite(draw_emblem())
    livery.alpha_composite(draw_lettering("prime"), (280, 70))
    picture = np.asarray(Image.alpha_composite(Image.new("RGBA", livery.size, "white"), livery))[
        ..., :3
    ]
    classes = [LogoClass("Solvane", ("Solvane Prime",)), LogoClass("Prime")]
    index = Index(classes, Gallery([("Solvane", describe(runner, [picture])[0])]))
    (sighting,) = analyse_frame(runner, index, truck_frame(livery))
    assert (sighting.logos[0].name, sighting.logos[0].branch) == ("Solvane", "both")
    assert names(analyse_frame(runner, index, truck_frame("PRIME"))) == [[]]


def test_an_empty_road_has_no_sightings(runner, demo_index):
    assert analyse_frame(runner, demo_index, np.asarray(draw_road(1280, 720))) == []


@pytest.mark.parametrize("size", [(1, 1), (3, 4000), (4000, 30), (25, 25)])
def test_odd_sizes(runner, demo_index, size):
    frame = np.random.default_rng(0).integers(0, 255, (*size, 3), np.uint8)
    assert not any(names(analyse_frame(runner, demo_index, frame)))
    assert names(analyse_whole_frame(runner, demo_index, frame)) == [[]]
