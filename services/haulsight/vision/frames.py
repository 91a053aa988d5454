"""The pipeline for one frame."""

from dataclasses import replace

from haulsight.inference.runner import Runner
from haulsight.media.pixels import Pixels, shrink
from haulsight.vision.body import body_of, describe_truck, freight_share
from haulsight.vision.boxes import Box
from haulsight.vision.evidence import FULL_EFFORT, Evidence, Mark, gather_evidence
from haulsight.vision.index import Index
from haulsight.vision.naming import name_views
from haulsight.vision.scene import WHOLE_PICTURE, Scene
from haulsight.vision.sightings import PICTURE_SIDE, Sighting, small_picture
from haulsight.vision.trucks import PROMINENT_AREA, find_vehicles

# How sure the describer must be of a truck or van, if the detector says so too and if it does not.
SECONDED_SHARE, OVERRULING_SHARE = 0.1, 0.9


def analyse_frame(
    runner: Runner, index: Index, frame: Pixels, scene: Scene = WHOLE_PICTURE
) -> list[Sighting]:
    """The paper's coarse-to-fine mode: one sighting for each truck, the nearest first."""
    sightings: list[Sighting] = []
    frame, whole = scene.masked(frame), Box.of(frame)
    for vehicle in find_vehicles(runner, frame):
        if not scene.counts(vehicle.box, whole):
            continue
        descriptor = describe_truck(runner, frame, vehicle.box)
        needed = SECONDED_SHARE if vehicle.is_truck else OVERRULING_SHARE
        freight = freight_share(descriptor) >= needed
        if not freight and vehicle.box.area < PROMINENT_AREA * whole.area:
            continue
        evidence = gather_evidence(runner, frame, vehicle.box, [each.box for each in sightings])
        sighting = name_sighting(runner, index, frame, evidence, vehicle.score)
        if freight or sighting.companies:
            body = body_of(descriptor, index.tuning.body, evidence.lines)
            sightings.append(replace(sighting, body=body))
    return sightings


def analyse_whole_frame(runner: Runner, index: Index, frame: Pixels) -> list[Sighting]:
    """The paper's one-stage mode: no truck is looked for, and the frame is the one sighting."""
    evidence = gather_evidence(runner, frame, Box.of(frame), effort=FULL_EFFORT)
    # With no truck to say where marks are, every one counts, and the frame may itself be one.
    itself = Mark(Box.of(frame), 0.5, shrink(frame, PICTURE_SIDE).view)
    evidence = replace(evidence, marks=(*evidence.marks, itself), exhaustive=True)
    return [name_sighting(runner, index, frame, evidence, 1.0)]


def name_sighting(
    runner: Runner, index: Index, frame: Pixels, evidence: Evidence, score: float
) -> Sighting:
    names = name_views(runner, index, [evidence])
    return Sighting(Box.of(frame), score, small_picture(frame, evidence.box), (evidence,), *names)
