"""Choosing which of a clip's frames to follow motion on, and which to show the detector."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from haulsight.media.clips import Frame
from haulsight.media.pixels import Pixels
from haulsight.vision.clips.motion import largest_mover, small_grey
from haulsight.vision.scene import Scene

SAMPLE_EVERY_S = 0.1
# What fills much of the frame is near, and crosses it in a second. What is small is there longer.
NEAR_SPAN, NEAR_EVERY_S = 0.15, 0.3
FAR_EVERY_S = 0.8


@dataclass(frozen=True, eq=False)
class Sample:
    frame: Frame
    grey: Pixels
    detect: bool


def sample_frames(frames: Iterable[Frame], scene: Scene) -> Iterator[Sample]:
    """The detector sees the first frame, and then only frames in which something has moved."""
    detected: Sample | None = None
    latest: Sample | None = None
    for frame in frames:
        if latest and frame.time - latest.frame.time < SAMPLE_EVERY_S:
            continue
        grey = scene.masked(small_grey(frame))
        due = not detected or not latest or _due(detected, latest, frame, grey)
        latest = Sample(frame, grey, due)
        detected = latest if due else detected
        yield latest
    # A truck that is still in view at the end may carry on into the camera's next clip.
    if detected and latest and largest_mover(detected.grey, latest.grey):
        yield Sample(latest.frame, latest.grey, detect=True)


def _due(detected: Sample, previous: Sample, frame: Frame, grey: Pixels) -> bool:
    waited = frame.time - detected.frame.time + SAMPLE_EVERY_S / 2
    if waited < NEAR_EVERY_S:
        return False
    if waited < FAR_EVERY_S:
        return largest_mover(previous.grey, grey) >= NEAR_SPAN
    # Against the last detection and not the last sample, so that creeping adds up.
    return largest_mover(detected.grey, grey) > 0
