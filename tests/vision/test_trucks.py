import numpy as np
import pytest

from haulsight.vision.boxes import Box
from haulsight.vision.trucks import select_vehicles


def select(*guesses):
    """Each guess is x1, y1, x2, y2, the truck score and the car score, in a 1000 px frame."""
    rows = [
        [(x1 + x2) / 2000, (y1 + y2) / 2000, (x2 - x1) / 1000, (y2 - y1) / 1000, truck, car, 0, 0]
        for x1, y1, x2, y2, truck, car in guesses
    ]
    return select_vehicles(np.array(rows, np.float32), Box(0, 0, 1000, 1000))


TRAILER, TRACTOR = (100, 300, 610, 600, 0.9, 0), (600, 350, 800, 600, 0.95, 0)


@pytest.mark.parametrize("whole_score", [0.99, 0.3])
def test_tractor_and_trailer_are_one_truck(whole_score):
    (truck,) = select(TRAILER, TRACTOR, (100, 300, 800, 600, whole_score, 0))
    assert truck.box == (100, 300, 800, 600)


def test_trucks_nose_to_tail_stay_two():
    assert len(select(TRAILER, TRACTOR)) == 2


def test_a_prominent_car_is_kept_only_as_a_candidate():
    (vehicle,) = select((100, 100, 900, 900, 0.1, 0.9), (10, 10, 90, 60, 0.1, 0.9))
    assert not vehicle.is_truck
