"""The measures of He et al. (2022): precision, recall, all-point AP, frame accuracy and top-k."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from pydantic import BaseModel

from haulsight.evaluation.coco import Label
from haulsight.results import Score
from haulsight.vision.boxes import Box
from haulsight.vision.sightings import Logo


@dataclass(frozen=True)
class Outcome:
    """One frame: the truth, and what the pipeline made of it."""

    labels: Sequence[Label]
    logos: Sequence[Logo]
    company: str | None  # the frame's vote
    rankings: Sequence[Sequence[str]]  # for each label, the classes ranked for its true box

    @property
    def voted_right(self) -> bool:
        names = {label.name for label in self.labels}
        return self.company in names if names else self.company is None


class Figures(BaseModel):
    labels: int
    precision: Score | None
    recall: Score | None
    ap: Score | None
    frame_accuracy: Score | None
    top1: Score | None
    top3: Score | None
    top5: Score | None


class Report(BaseModel):
    iou: float
    frames: int
    overall: Figures
    classes: dict[str, Figures]


def measure(outcomes: Sequence[Outcome], iou: float) -> Report:
    involved = defaultdict(list)
    for outcome in outcomes:
        claimed = {logo.name for logo in outcome.logos if logo.name}
        for name in claimed | {label.name for label in outcome.labels}:
            involved[name].append(outcome)
    hits = {name: _hits(name, involved[name], iou) for name in sorted(involved)}
    classes = {}
    for name, found in hits.items():
        showing = [
            each for each in involved[name] if any(label.name == name for label in each.labels)
        ]
        classes[name] = _figures(showing, found, {name})
    overall = _figures(outcomes, [hit for found in hits.values() for hit in found], set(hits))
    overall.ap = _mean(round(each.ap, 3) for each in classes.values() if each.ap is not None)
    return Report(iou=iou, frames=len(outcomes), overall=Figures(**dict(overall)), classes=classes)


def average_precision(hits: Sequence[bool], total: int) -> float:
    """Pascal VOC's all-point AP, for detections in order of falling score."""
    ranks = [rank for rank, hit in enumerate(hits, 1) if hit]
    area = envelope = 0.0
    for found in range(len(ranks), 0, -1):
        envelope = max(envelope, found / ranks[found - 1])
        area += envelope
    return area / total


def _hits(name: str, outcomes: Sequence[Outcome], iou: float) -> list[bool]:
    """For each detection of the class, surest first, whether it claimed a label of its own."""
    detections: list[tuple[Logo, list[Box]]] = []
    for outcome in outcomes:
        unclaimed = [label.box for label in outcome.labels if label.name == name]
        detections += [(logo, unclaimed) for logo in outcome.logos if logo.name == name]
    hits = []
    for logo, unclaimed in sorted(detections, key=lambda pair: -pair[0].score):
        best = max(unclaimed, key=logo.box.iou, default=None)
        hits.append(best is not None and logo.box.iou(best) >= iou)
        if best and hits[-1]:
            unclaimed.remove(best)
    return hits


def _figures(outcomes: Sequence[Outcome], hits: Sequence[bool], names: set[str]) -> Figures:
    ranked = [
        (label.name, ranking)
        for outcome in outcomes
        for label, ranking in zip(outcome.labels, outcome.rankings, strict=True)
        if label.name in names
    ]
    top1, top3, top5 = (_mean(name in ranking[:k] for name, ranking in ranked) for k in (1, 3, 5))
    return Figures(
        labels=len(ranked),
        precision=_mean(hits),
        recall=sum(hits) / len(ranked) if ranked else None,
        ap=average_precision(hits, len(ranked)) if ranked else None,
        frame_accuracy=_mean(each.voted_right for each in outcomes),
        top1=top1,
        top3=top3,
        top5=top5,
    )


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None
