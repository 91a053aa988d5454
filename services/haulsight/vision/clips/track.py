"""One vehicle, followed from frame to frame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from haulsight.inference.runner import Floats
from haulsight.vision.boxes import Box
from haulsight.vision.clips.motion import Step, changed, largest_mover
from haulsight.vision.clips.sampling import FAR_EVERY_S, Sample
from haulsight.vision.sightings import Fix

MOST_VIEWS = 3
# A trailer longer than the frame is read piece by piece.
MOST_VIEWS_OF_LONG = 12
LONG_SHARE = 0.9
LONGEST_BLOCKING_S = 20
# Two views differ if the truck has moved by this share of its size, or this long has passed.
VIEW_SPACING = 0.3
VIEW_SPACING_S = 1.0
LONG_SPACING_S = 0.25
# A box this near the frame's side, as a share of its width, may go on beyond it.
EDGE = 0.02
NEAR_HEIGHT = 0.25
# A box carried by flow is looser than a detected one: its view loses this much worth a second.
DRIFT_PER_S = 0.3


@dataclass(frozen=True, eq=False)
class View:
    sample: Sample
    box: Box
    travel: tuple[float, float]  # how far the vehicle had moved in the frame by then
    quality: float
    hidden: tuple[Box, ...]  # the vehicles in front of it

    @property
    def time(self) -> float:
        return self.sample.frame.time


class Track:
    def __init__(
        self, sample: Sample, box: Box, score: float, look: Floats, lately: Sequence[Sample]
    ) -> None:
        """`lately` are the last few frames that the detector saw, all without this vehicle."""
        self.before = lately[0] if lately else None
        # It came into view at some time between the last of them and this one.
        gap = min(FAR_EVERY_S, sample.frame.time - lately[-1].frame.time) if lately else 0
        self.seen_from = sample.frame.time - gap / 2
        self.frame = Box(0, 0, sample.frame.width, sample.frame.height)
        self.fixes: list[Fix] = []
        self.views: list[View] = []
        self.first_look = look
        self.first = sample
        self.travel = 0.0, 0.0
        self.travel_over_ground = 0.0
        self.seen_until = sample.frame.time
        # The best view that the detector itself framed.
        self.portrait = View(sample, box, self.travel, 0, ())
        self.is_long = False
        self._edges: list[float] = []
        self.missed_s = 0.0
        self.confirm(sample, box, score, look)

    @property
    def box(self) -> Box:
        return Box.rounded(self._edges).clip(self.frame)

    @property
    def stood(self) -> bool:
        """Whether it was last seen standing in a scene so still that the detector did not run."""
        return self.seen_until - self.fixes[-1].time > 1.5 * FAR_EVERY_S

    def blocks_view(self, sample: Sample) -> bool:
        """Whether it still fills the frame. A wall of trailer is nothing that a detector knows."""
        last = self.fixes[-1]
        if (
            not all(self._cut(last.box))
            or not self.before
            or sample.frame.time - last.time > LONGEST_BLOCKING_S
        ):
            return False
        area = last.box.scale(sample.grey.shape[1] / self.frame.width)
        return bool(area.crop(changed(self.before.grey, sample.grey)).mean() > 0.5)

    def move(self, step: Step) -> None:
        x1, y1, x2, y2 = self._edges
        wider, taller = step.growth * (x2 - x1) / 2, step.growth * (y2 - y1) / 2
        moved = [
            x1 + step.x - wider,
            y1 + step.y - taller,
            x2 + step.x + wider,
            y2 + step.y + taller,
        ]
        # More of a near truck may be out of the frame, so that end waits for the detector.
        if self.fixes[-1].box.height >= NEAR_HEIGHT * self.frame.height and not self.missed_s:
            cut_left, cut_right = self._cut(self.fixes[-1].box)
            moved[0] = min(moved[0], x1) if cut_left else moved[0]
            moved[2] = max(moved[2], x2) if cut_right else moved[2]
        self._edges = moved
        self.travel = self.travel[0] + step.x, self.travel[1] + step.y
        self.travel_over_ground += step.x_over_ground

    def confirm(self, sample: Sample, box: Box, score: float, look: Floats) -> None:
        self.fixes.append(Fix(sample.frame.time, box, score))
        self._edges = [float(edge) for edge in box]
        self.is_long |= box.width >= LONG_SHARE * self.frame.width
        self.look, self.last, self.travel_at_last_fix = look, sample, self.travel
        self.missed_s, self.absorbed = 0.0, False

    def coasted(self, time: float) -> Box:
        """Where it would be at its last speed. Flow follows whatever hides it; this does not."""
        before, last = self.fixes[max(0, len(self.fixes) - 3)], self.fixes[-1]
        share = (time - last.time) / (last.time - before.time or math.inf)
        x, y = (
            share * (now - then)
            for then, now in zip(before.box.centre, last.box.centre, strict=True)
        )
        return last.box.shift(round(x), round(y)).clip(self.frame)

    def offer_view(self, sample: Sample, hidden: tuple[Box, ...]) -> None:
        box = self.box
        whole = self.is_long or not any(self._cut(box))
        clear = 1 - max((box.share_in(other) for other in hidden), default=0) / 2
        trust = self.fixes[-1].score * max(
            0.3, 1 - DRIFT_PER_S * (sample.frame.time - self.fixes[-1].time)
        )
        view = View(
            sample,
            box,
            self.travel,
            math.sqrt(box.area) * trust * clear * (1 if whole else 0.85),
            hidden,
        )
        if sample is self.last and view.quality > self.portrait.quality:
            self.portrait = view
        if box.area >= self.fixes[-1].box.area / 2:
            self.seen_until = sample.frame.time
        if box.area:
            self.views = _spread(self.views, view) if self.is_long else _best(self.views, view)

    def _cut(self, box: Box) -> tuple[bool, bool]:
        margin = EDGE * self.frame.width
        return box.x1 <= margin, box.x2 >= self.frame.width - margin


def _best(views: list[View], new: View) -> list[View]:
    """The best few that differ from each other."""
    rivals = [other for other in views if _alike(new, other)]
    if any(other.quality >= new.quality for other in rivals):
        return views
    kept = [new, *(other for other in views if other not in rivals)]
    return sorted(kept, key=lambda each: -each.quality)[:MOST_VIEWS]


def _alike(first: View, second: View) -> bool:
    moved = math.dist(first.travel, second.travel) / max(first.box.width, first.box.height, 1)
    waited = abs(first.time - second.time)
    return moved < VIEW_SPACING and (waited < VIEW_SPACING_S or moved < VIEW_SPACING / 6)


def _spread(views: list[View], new: View) -> list[View]:
    """Views from end to end of a long trailer. Flow fails on its plain side, so they go by time."""
    kept = sorted(views, key=lambda each: each.time)
    if kept and (
        new.time - kept[-1].time < LONG_SPACING_S
        or not largest_mover(kept[-1].sample.grey, new.sample.grey)
    ):
        return views
    kept.append(new)
    if len(kept) > MOST_VIEWS_OF_LONG:
        del kept[min(range(1, len(kept) - 1), key=lambda at: kept[at + 1].time - kept[at - 1].time)]
    return sorted(kept, key=lambda each: -each.quality)
