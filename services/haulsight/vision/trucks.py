"""Finding trucks: one box for each, tractor and trailer together."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from haulsight.inference.models import TRUCK_DETECTOR
from haulsight.inference.runner import Floats, Runner
from haulsight.media.pixels import Pixels, resize
from haulsight.vision.boxes import Box

# The detector gives 98% of real trucks more than this, and most cars and buses less.
TRUCK_SCORE = 0.75
# A weaker box can still show that two strong ones are parts of one truck.
HINT_SCORE = 0.25
# Of two boxes that nest this far, one is a part or a second guess of the other.
SAME_TRUCK_NESTING = 0.7
# Below this share of the frame's sides the detector guesses: a fence post becomes a truck.
SMALLEST_SIDE = 0.035
# A vehicle this large that is not surely a truck is read anyway, and counts if it names a fleet.
PROMINENT_AREA = 0.25
VEHICLE_SCORE = 0.5


@dataclass(frozen=True)
class Vehicle:
    box: Box
    score: float
    is_truck: bool = True


def find_vehicles(runner: Runner, frame: Pixels) -> list[Vehicle]:
    """The trucks, nearest first, and any prominent vehicle that might be a fleet's van."""
    return select_vehicles(detect(runner, frame), Box.of(frame))


def detect(runner: Runner, frame: Pixels) -> Floats:
    rows: Floats = runner.run(TRUCK_DETECTOR, resize(frame, TRUCK_DETECTOR.sizes[0])[None])[0]
    return rows


def select_vehicles(rows: Floats, frame: Box) -> list[Vehicle]:
    hints = _ranked(rows, rows[:, 4], HINT_SCORE, frame)
    vehicles = _join_parts([hint for hint in hints if hint.score >= TRUCK_SCORE], hints)
    for other in _ranked(rows, rows[:, 4:].sum(1), VEHICLE_SCORE, frame):
        if other.box.area >= PROMINENT_AREA * frame.area and not _among(other, vehicles):
            vehicles.append(Vehicle(other.box, other.score, is_truck=False))
    return sorted(vehicles, key=lambda vehicle: -vehicle.box.y2)


def faint_vehicles(rows: Floats, frame: Box, found: list[Vehicle]) -> list[Vehicle]:
    """Boxes too weak to report, which can still carry on a truck that is being followed."""
    faint: list[Vehicle] = []
    for hint in _ranked(rows, rows[:, 4], HINT_SCORE, frame):
        if not _among(hint, found + faint):
            faint.append(hint)
    return faint


def _among(vehicle: Vehicle, kept: list[Vehicle]) -> bool:
    return any(vehicle.box.nesting(other.box) >= SAME_TRUCK_NESTING for other in kept)


def _ranked(rows: Floats, scores: Floats, least: float, frame: Box) -> list[Vehicle]:
    centres, halves = rows[:, :2], rows[:, 2:4] / 2
    edges = np.hstack([centres - halves, centres + halves]).clip(0, 1) * np.tile(frame[2:], 2)
    found = (
        Vehicle(Box.rounded(edges[index].tolist()), min(1.0, float(scores[index])))
        for index in np.argsort(-scores)
        if scores[index] >= least and rows[index, 2:4].min() >= SMALLEST_SIDE
    )
    return [vehicle for vehicle in found if vehicle.box.area]


def _join_parts(trucks: list[Vehicle], hints: list[Vehicle]) -> list[Vehicle]:
    for first, second in combinations(trucks, 2):
        nested = first.box.nesting(second.box) >= SAME_TRUCK_NESTING
        if nested or _coupled(first.box, second.box, hints):
            whole = Vehicle(Box.around([first.box, second.box]), max(first.score, second.score))
            rest = [truck for truck in trucks if truck is not first and truck is not second]
            return _join_parts([whole, *rest], hints)
    return trucks


def _coupled(first: Box, second: Box, hints: list[Vehicle]) -> bool:
    """Whether two boxes touch, stand on the same ground, and were also seen as one truck."""
    whole = Box.around([first, second])
    return (
        first.clip(second).area > 0
        and abs(first.y2 - second.y2) < 0.15 * whole.height
        and any(hint.box.iou(whole) > 0.8 for hint in hints)
    )
