"""Following vehicles: optical flow carries each box until the detector next corrects it.

Detections are up to a second apart, in which a truck can move by more than its own length. A
tracker that sees only boxes would lose it.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from haulsight.inference.runner import Floats
from haulsight.vision.boxes import Box
from haulsight.vision.clips.motion import Flow
from haulsight.vision.clips.sampling import FAR_EVERY_S, Sample
from haulsight.vision.clips.track import LONG_SHARE, Track

LEAST_FIT = 0.25
# A vehicle may be hidden this long. Only time in which the detector ran counts, so a truck that
# stands in a still scene is never lost.
LONGEST_HIDDEN_S = 3.0
# Having been missed, a vehicle must also look like itself to be taken up again.
SAME_LOOK = 0.75
# Weaker detections carry a track on. They start one only if they span the frame, since a wall of
# trailer never scores well.
STARTING_SCORE = 0.6
# The detector sometimes splits a truck in two. A piece nests this far in the whole, and is about
# as tall.
PART_NESTING, PART_HEIGHT = 0.6, 0.55
# Its wheels are at the same level, to within this share of the height.
SAME_GROUND = 0.2
RECENT_FIXES = 30
RECEDED, REGROWN, FAR_HEIGHT = 0.45, 1.35, 0.15


@dataclass(frozen=True, eq=False)
class Detection:
    box: Box
    score: float
    look: Floats


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._previous: Sample | None = None
        self._lately: deque[Sample] = deque(maxlen=3)

    def advance(self, sample: Sample, detections: Sequence[Detection]) -> list[Track]:
        """Take the next sample, and return the tracks that have ended."""
        if self.tracks and self._previous:
            flow = Flow(self._previous.grey, sample.grey, self.tracks[0].frame)
            for track in self.tracks:
                track.move(flow.step(track.box))
        self._previous = sample
        if sample.detect:
            self._correct(sample, detections)
        present = [track for track in self.tracks if not track.missed_s]
        for track in present:
            nearer = tuple(other.box for other in present if other.box.y2 > track.box.y2)
            track.offer_view(sample, nearer)
        ended = [track for track in self.tracks if _is_over(track, sample.frame.time)]
        self.tracks = [track for track in self.tracks if track not in ended]
        return ended

    def _correct(self, sample: Sample, detections: Sequence[Detection]) -> None:
        time = sample.frame.time
        pairs = [
            (_fit(track, each, time), track, each) for track in self.tracks for each in detections
        ]
        expected = [track.box for track in self.tracks if track.missed_s <= FAR_EVERY_S]
        missed, spare = list(self.tracks), list(detections)
        for fit, track, detection in sorted(pairs, key=lambda pair: -pair[0]):
            if fit >= LEAST_FIT and track in missed and detection in spare:
                missed.remove(track)
                spare.remove(detection)
                track.confirm(sample, detection.box, detection.score, detection.look)
        missed = [track for track in missed if not track.blocks_view(sample)]
        seen = [track for track in self.tracks if track not in missed]
        for track in missed:
            if not track.missed_s:
                others = (other for other in seen if len(other.fixes) >= len(track.fixes))
                track.absorbed = any(_is_part(track.box, other.box) for other in others)
            if track.missed_s and (whole := _whole_of(track, seen, time)):
                whole.seen_from = min(whole.seen_from, track.seen_from)
                self.tracks.remove(track)
            track.missed_s += min(time - self._lately[-1].frame.time, FAR_EVERY_S) or 0.01
        for each in spare:
            wall = each.box.width >= LONG_SHARE * sample.frame.width
            if (wall or each.score >= STARTING_SCORE) and not any(
                _is_part(each.box, box) for box in expected
            ):
                self.tracks.append(Track(sample, each.box, each.score, each.look, self._lately))
        self._lately.append(sample)


def _is_part(box: Box, other: Box) -> bool:
    return box.share_in(other) >= PART_NESTING and _ratio(box.height, other.height) >= PART_HEIGHT


def _whole_of(track: Track, seen: Sequence[Track], time: float) -> Track | None:
    """The truck of which a track that keeps being missed was only the tractor or a trailer."""
    place, last = track.coasted(time), track.fixes[-1]
    # One that has driven out is not a part of the next to come by.
    left = place.area < 0.5 * last.box.area
    if left or track.is_long or place.height < FAR_HEIGHT * track.frame.height:
        return None
    wholes = (
        other
        for other in seen
        if other.fixes[0].time <= last.time
        and _is_part(place, other.box)
        and abs(place.y2 - other.box.y2) < SAME_GROUND * other.box.height
        and track.look @ other.look >= SAME_LOOK
    )
    return next(wholes, None)


def _fit(track: Track, detection: Detection, time: float) -> float:
    likeness = float(track.look @ detection.look)
    if track.missed_s and likeness < SAME_LOOK:
        return 0
    box = detection.box
    # In the distance boxes run together. What grows again after receding is oncoming traffic.
    heights = [fix.box.height for fix in track.fixes[-RECENT_FIXES:]]
    if (
        heights[-1] < RECEDED * max(heights)
        and box.height > REGROWN * min(heights[-3:])
        and box.height < FAR_HEIGHT * track.frame.height
    ):
        return 0
    overlap = max(
        max(guess.iou(box), 0.5 * guess.nesting(box) * _ratio(guess.height, box.height))
        for guess in (track.box, track.coasted(time))
    )
    # Of two tracks that fit alike, the longer one is the truck and the other a piece of it.
    return overlap * (0.5 + 0.5 * likeness) * (1 + 0.04 * min(len(track.fixes), 8))


def _ratio(first: int, second: int) -> float:
    return min(first, second) / max(first, second, 1)


def _is_over(track: Track, time: float) -> bool:
    """Ending a track as soon as it has driven out keeps the next truck from inheriting it."""
    seen = track.fixes[-1].box.area
    gone = track.box.area < 0.15 * seen and track.coasted(time).area < 0.5 * seen
    return track.missed_s > (0 if gone else LONGEST_HIDDEN_S)
