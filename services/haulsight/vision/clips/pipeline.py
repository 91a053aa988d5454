"""The pipeline for a clip. Decoding and tracking go in order; the networks run beside them."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor

from haulsight.inference.models import TRUCK_DETECTOR
from haulsight.inference.runner import Runner
from haulsight.media.clips import Frame
from haulsight.vision.boxes import Box
from haulsight.vision.clips.passages import is_passage, sight
from haulsight.vision.clips.sampling import Sample, sample_frames
from haulsight.vision.clips.track import Track
from haulsight.vision.clips.tracking import Detection, Tracker
from haulsight.vision.index import Index
from haulsight.vision.looks import look_of
from haulsight.vision.scene import WHOLE_PICTURE, Scene
from haulsight.vision.sightings import Sighting
from haulsight.vision.trucks import detect, faint_vehicles, select_vehicles

# How far decoding may run ahead of tracking. This is what bounds a clip's memory.
SAMPLES_AHEAD = 24


def analyse_clip(
    runner: Runner,
    index: Index,
    frames: Iterable[Frame],
    threads: int,
    scene: Scene = WHOLE_PICTURE,
) -> Iterator[Sighting]:
    """One sighting for each truck that passes, in the order in which they leave."""
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Sighting | None]] = deque()
    try:
        for track, after in _tracks(runner, frames, scene, pool):
            if is_passage(track):
                pending.append(pool.submit(sight, runner, index, scene, track, after))
            while pending and (pending[0].done() or len(pending) > 2 * threads):
                yield from filter(None, [pending.popleft().result()])
        yield from filter(None, (each.result() for each in pending))
    finally:
        pool.shutdown(cancel_futures=True)


def _tracks(
    runner: Runner, frames: Iterable[Frame], scene: Scene, pool: Executor
) -> Iterator[tuple[Track, Sample]]:
    """Each track as it ends, with the frame of that moment."""
    tracker = Tracker()
    sample = None
    for sample, detections in _detected(runner, frames, scene, pool):
        yield from ((track, sample) for track in tracker.advance(sample, detections))
    if sample:
        yield from ((track, sample) for track in tracker.tracks)


def _detected(
    runner: Runner, frames: Iterable[Frame], scene: Scene, pool: Executor
) -> Iterator[tuple[Sample, list[Detection]]]:
    ahead: deque[tuple[Sample, Future[list[Detection]] | None]] = deque()

    def oldest() -> tuple[Sample, list[Detection]]:
        sample, found = ahead.popleft()
        return sample, found.result() if found else []

    for sample in sample_frames(frames, scene):
        ahead.append(
            (sample, pool.submit(_detect, runner, sample.frame, scene) if sample.detect else None)
        )
        if len(ahead) > SAMPLES_AHEAD:
            yield oldest()
    while ahead:
        yield oldest()


def _detect(runner: Runner, frame: Frame, scene: Scene) -> list[Detection]:
    small = scene.masked(frame.pixels(TRUCK_DETECTOR.sizes[0]))
    whole = Box(0, 0, frame.width, frame.height)
    shrunk = [small.shape[1] / frame.width, small.shape[0] / frame.height] * 2
    detections = []
    rows = detect(runner, small)
    found = select_vehicles(rows, whole)
    for vehicle in found + faint_vehicles(rows, whole, found):
        if scene.counts(vehicle.box, whole):
            place = Box.rounded(
                edge * factor for edge, factor in zip(vehicle.box, shrunk, strict=True)
            )
            look = look_of(place.grow(1, 1).crop(small))
            detections.append(Detection(vehicle.box, vehicle.score, look))
    return detections
