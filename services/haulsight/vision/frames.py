"""The pipeline for one frame."""

from haulsight.inference.runner import Runner
from haulsight.media.pixels import Pixels
from haulsight.vision.boxes import Box
from haulsight.vision.evidence import WHOLE_FRAME_EFFORT, Evidence, gather_evidence
from haulsight.vision.fusion import name_logos, vote
from haulsight.vision.index import Index
from haulsight.vision.scene import WHOLE_PICTURE, Scene
from haulsight.vision.sightings import Sighting, small_picture
from haulsight.vision.trucks import find_vehicles


def analyse_frame(
    runner: Runner, index: Index, frame: Pixels, scene: Scene = WHOLE_PICTURE
) -> list[Sighting]:
    """The paper's coarse-to-fine mode: one sighting for each truck, the nearest first."""
    sightings: list[Sighting] = []
    frame = scene.masked(frame)
    for vehicle in find_vehicles(runner, frame):
        if not scene.counts(vehicle.box, Box.of(frame)):
            continue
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
    return Sighting(
        Box.of(frame),
        score,
        small_picture(frame, evidence.box),
        (evidence,),
        tuple(logos),
        vote(index, logos),
    )
