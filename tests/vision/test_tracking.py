from types import SimpleNamespace

import numpy as np
import pytest

from haulsight.vision.boxes import Box
from haulsight.vision.clips.passages import is_passage
from haulsight.vision.clips.sampling import Sample
from haulsight.vision.clips.tracking import Detection, Tracker

WHITE, RED = np.eye(2, dtype=np.float32)
TRACTOR, TRAILER, WHOLE = Box(100, 150, 280, 300), Box(290, 150, 500, 300), Box(100, 150, 500, 300)


def count(rounds):
    """Passages, from what the detector saw twice a second."""
    tracker, ended = Tracker(), []
    for number, seen in enumerate(rounds):
        frame = SimpleNamespace(time=number / 2, width=640, height=360)
        sample = Sample(frame, np.zeros((180, 320), np.uint8), detect=True)
        ended += tracker.advance(sample, [Detection(box, 0.99, look) for box, look in seen])
    return sum(map(is_passage, ended + tracker.tracks))


@pytest.mark.parametrize(("look", "passages"), [(WHITE, 1), (RED, 2)])
def test_parts_that_turn_out_to_be_one_truck_count_once(look, passages):
    assert count([[(TRACTOR, look), (TRAILER, WHITE)]] * 5 + [[(WHOLE, WHITE)]] * 3) == passages


@pytest.mark.parametrize("gap", [20, 300])
def test_a_truck_is_no_part_of_its_twin_that_follows(gap):
    frame = Box(0, 0, 640, 360)
    boxes = [
        [WHOLE.shift(x - behind, 0).clip(frame) for behind in (0, 400 + gap)]
        for x in range(-200, 1300, 50)
    ]
    assert count([[(box, WHITE) for box in seen if box.width > 60] for seen in boxes]) == 2


@pytest.mark.parametrize(("order", "passages"), [(1, 0), (-1, 1)])
def test_a_far_truck_may_fade_as_it_recedes_but_not_as_it_approaches(order, passages):
    growing = [[(Box(300, 100, 330 + size, 140 + size), WHITE)] for size in (0, 3, 6, 9)]
    assert count(growing[::order] + [[]] * 8) == passages
