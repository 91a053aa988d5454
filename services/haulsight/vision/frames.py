"""The pipeline for one frame."""

from haulsight.inference.runner import Runner
from haulsight.media.pixels import Pixels, shrink
from haulsight.vision.boxes import Box
from haulsight.vision.evidence import WHOLE_FRAME_EFFORT, Evidence, gather_evidence
from haulsight.vision.fusion import name_logos, vote
from haulsight.vision.index import Index
from haulsight.vision.sightings import Sighting
from haulsight.vision.trucks import find_vehicles

PICTURE_SIDE = 480


def analyse_frame(runner: Runner, index: Index, frame: Pixels) -> list[Sighting]:
    """The paper's coarse-to-fine mode: one sighting for each truck, the nearest first."""
    sightings: list[Sighting] = []
    for vehicle in find_vehicles(runner, frame):
        nearer = [sighting.box for sighting in sightings]
        evidence = gather_evidence(runner, frame, vehicle.box, nearer)
        sighting = name_sighting(runner, index, frame, evidence, vehicle.score)
        if vehicle.is_truck or sighting.companies:
            sightings.append(sighting)
    return sightings


def analyse_whole_frame(runner: Runner, index: Index, frame: Pixels) -> list[Sighting]:
    """The paper's one-stage mode: no truck is looked for, and the frame is the one sighting."""
    evidence = gather_evidence(runner, frame, Box.of(frame), effort=WHOLE_FRAME_EFFORT)
    return [name_sighting(runner, index, frame, evidence, 1.0)]


def name_sighting(
    runner: Runner, index: Index, frame: Pixels, evidence: Evidence, score: float
) -> Sighting:
    logos = name_logos(runner, index, evidence)
    picture = shrink(evidence.box.crop(frame), PICTURE_SIDE).copy()
    return Sighting(score, picture, evidence, tuple(logos), vote(index, logos))
