from collections import Counter

import numpy as np
import pytest

from haulsight.media.clips import open_clip
from haulsight.vision.clips.pipeline import analyse_clip
from haulsight.vision.scene import Scene
from tests.clips import crossing, road_with, write_clip

NAME = "Quillbrook Creamery"


class CountingRunner:
    def __init__(self, runner):
        self.runner, self.calls = runner, Counter()

    def run(self, model, pixels):
        self.calls[model.name] += len(pixels)
        return self.runner.run(model, pixels)


@pytest.fixture
def passages(runner, demo_index, tmp_path):
    """Each passage's company and direction."""

    def analyse(frames, scene=Scene(), runner=runner, index=demo_index):  # noqa: B008
        with (
            write_clip(tmp_path / "a.mp4", frames).open("rb") as file,
            open_clip(file, "a") as clip,
        ):
            found = sorted(
                analyse_clip(runner, index, clip.frames(), 2, scene),
                key=lambda s: s.passage.start_s,
            )
        return [
            (s.companies[0].logo_class.name if s.companies else None, s.passage.direction)
            for s in found
        ]

    return analyse


@pytest.mark.parametrize(("order", "direction"), [(1, "right"), (-1, "left")])
def test_a_crossing_truck_is_one_sighting(passages, order, direction):
    assert passages(crossing("QUILLBROOK")[::order]) == [(NAME, direction)]


def test_a_truck_that_stops_and_creeps_counts_once(passages):
    places = [*range(-380, 100, 40), *[100] * 100, *range(100, 130), *range(130, 680, 40)]
    assert passages([road_with(("QUILLBROOK", left)) for left in places]) == [(NAME, "right")]


def test_a_truck_hidden_for_a_moment_counts_once(passages):
    frames = crossing("QUILLBROOK", step=20)
    frames[22:32] = [road_with(wall=(0, 640))] * 10
    assert passages(frames) == [(NAME, "right")]


def test_two_trucks_nose_to_tail_count_twice(passages):
    frames = [road_with(("QUILLBROOK", left), (None, left - 410)) for left in range(-400, 1100, 40)]
    assert passages(frames) == [(NAME, "right"), (None, "right")]


def test_a_caption_across_a_truck_does_not_name_it(passages):
    assert passages(crossing(None, caption="QUILLBROOK")) == [(None, "right")]


@pytest.mark.parametrize(
    ("name", "length", "order", "direction"),
    [
        ("Southeastern Freight Lines", 1400, 1, "right"),
        ("Heartland Express", 1500, -1, "left"),
        ("Heartland Express", 1450, -1, "left"),
    ],
)
def test_a_name_longer_than_the_frame_is_joined(
    passages, starter_index, name, length, order, direction
):
    frames = crossing(name, -length - 100, 700, 50, length=length, ground=475)[::order]
    assert passages(frames, index=starter_index) == [(name, direction)]


def test_masks_and_the_region(passages):
    frames = crossing("QUILLBROOK")
    band = [(0, 0.52), (1, 0.52), (1, 0.66), (0, 0.66)]
    assert passages(frames, Scene(masks=[band])) == [(None, "right")]
    assert passages(frames, Scene(region=[(0, 0), (1, 0), (1, 0.5), (0, 0.5)])) == []


def test_an_empty_road_costs_one_detection(passages, runner):
    noise = np.random.default_rng(0).normal(0, 3, (8, 360, 640, 1))
    frames = [
        (road_with() + noise[number % 8]).clip(0, 255).astype(np.uint8) for number in range(60)
    ]
    counting = CountingRunner(runner)
    assert passages(frames, runner=counting) == []
    assert counting.calls == {"truck_detector": 1}
