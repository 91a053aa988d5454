"""Whether a truck at the end of one upload is the truck at the start of its camera's next."""

import base64
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from haulsight.inference.runner import Floats
from haulsight.vision.boxes import Box
from haulsight.vision.looks import look_of, pattern_of
from haulsight.vision.sightings import Sighting

# Frames this close are a burst. Trucks follow each other at two seconds or more.
BURST_S = 1.5
# Recorders lose a moment between files.
CLIP_GAP_S = 3.0
# A truck that has not moved may be away from view this long: a camera that sends only what moves
# is silent while it waits.
STANDING_FRAME_S, STANDING_CLIP_S = 5.0, 600.0
# A passage reaches its clip's start or end if it is seen this near to it.
AT_THE_END_S = 1.0
# 98% of one truck's views a second apart are this alike in colour...
SAME_COLOURS = 0.8
# ...while fewer than one pair of different trucks in 1,000 passes both of these.
SAME_PICTURE_COLOURS, SAME_PICTURE_PATTERN = 0.95, 0.85


@dataclass(frozen=True, eq=False)
class Glimpse:
    """A truck as it was when an upload began or ended."""

    box: Box  # in thousandths of the frame
    look: Floats
    pattern: Floats | None  # frames only

    def to_json(self) -> dict[str, Any]:
        pattern = None if self.pattern is None else _packed(self.pattern)
        return {"box": self.box, "look": _packed(self.look), "pattern": pattern}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        pattern = _unpacked(stored["pattern"]) if stored["pattern"] else None
        return cls(Box(*stored["box"]), _unpacked(stored["look"]), pattern)


def glimpses(sighting: Sighting) -> tuple[Glimpse, Glimpse]:
    """The truck when first and last seen."""

    def thousandths(box: Box) -> Box:
        return Box.rounded(
            1000 * edge / side for edge, side in zip(box, sighting.frame[2:] * 2, strict=True)
        )

    if passage := sighting.passage:
        return (
            Glimpse(thousandths(passage.fixes[0].box), passage.first_look, None),
            Glimpse(thousandths(passage.fixes[-1].box), passage.last_look, None),
        )
    only = Glimpse(
        thousandths(sighting.box), look_of(sighting.picture), pattern_of(sighting.picture)
    )
    return only, only


def handover_fit(last: Glimpse, first: Glimpse, gap_s: float, timed: bool, heading: float) -> float:
    """Zero if they are different trucks, and otherwise higher for a better match.

    `timed` is false if either upload is dated only by its arrival, which says little in an archive.
    `heading` is positive if the truck was going right, negative if left, and zero if not known.
    """
    colours, overlap = float(last.look @ first.look), last.box.iou(first.box)
    shorter, taller = sorted((last.box.height, first.box.height))
    shift = first.box.centre[0] - last.box.centre[0]
    # A truck does not jump back the way it came. The one behind it does appear there.
    turned_back = shift * heading < 0 and abs(shift) > 0.3 * max(last.box.width, first.box.width)
    if colours < SAME_COLOURS or shorter < 0.5 * taller or turned_back:
        return 0
    if last.pattern is not None and first.pattern is not None:
        same_picture = (
            colours >= SAME_PICTURE_COLOURS and last.pattern @ first.pattern >= SAME_PICTURE_PATTERN
        )
        same_lane = last.box.clip(Box(0, first.box.y1, 1000, first.box.y2)).height > 0.3 * shorter
        burst = gap_s <= BURST_S and (same_picture or (timed and same_lane))
        fits = burst or (gap_s <= STANDING_FRAME_S and same_picture and overlap > 0.7)
    else:
        near = last.box.grow(max(gap_s, 0) * last.box.width, 0).nesting(first.box) > 0.4
        standing = overlap > 0.7 and colours >= SAME_PICTURE_COLOURS
        fits = (gap_s <= CLIP_GAP_S and near) or (gap_s <= STANDING_CLIP_S and standing)
    return colours + overlap if fits else 0


def _packed(unit: Floats) -> str:
    whole = np.round(127 * unit / max(np.abs(unit).max(), 1e-6)).astype(np.int8)
    return base64.b64encode(whole.tobytes()).decode()


def _unpacked(text: str) -> Floats:
    values = np.frombuffer(base64.b64decode(text), np.int8).astype(np.float32)
    unit: Floats = values / max(float(np.linalg.norm(values)), 1)
    return unit
