"""What on an unnamed truck is most likely its owner's mark, and which others it belongs with."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from haulsight.inference.runner import Floats
from haulsight.vision.boxes import Box
from haulsight.vision.evidence import Evidence
from haulsight.vision.logos.head import WIDTH, mark_head
from haulsight.vision.text.reading import Line
from haulsight.vision.text.words import EQUIPMENT, LEGAL_FORMS, TRADE_WORDS, fold, split_words

LEAST_CONFIDENCE, FEWEST_LETTERS = 0.85, 3
LEAST_SALIENCE = 0.45
SAME_LETTERS, SAME_LOOK = 0.8, 0.75


@dataclass(frozen=True)
class UnknownMark:
    letters: str | None
    text: str | None
    place: tuple[int, int] | None  # the view, and the mark in it


def unknown_mark(views: Sequence[Evidence], named: Sequence[Box]) -> UnknownMark | None:
    """The largest lettering that could be a name, or else the likeliest emblem."""

    def free(box: Box) -> bool:
        return all(box.nesting(other) < 0.5 for other in named)

    marks = {
        (number, place): mark
        for number, view in enumerate(views)
        for place, mark in enumerate(view.marks)
        if free(mark.box)
    }
    lines = [
        (line, number)
        for number, view in enumerate(views)
        for line in view.lines
        if line.confidence >= LEAST_CONFIDENCE and _telling(line) and free(line.box)
    ]
    if lines:
        line, number = max(lines, key=lambda each: each[0].box.area * each[0].box.height)
        around = (
            at
            for at, mark in marks.items()
            if at[0] == number and line.box.share_in(mark.box) > 0.6
        )
        return UnknownMark(_telling(line), line.text.strip(), next(around, None))
    likely = (at for at, mark in marks.items() if mark.salience >= LEAST_SALIENCE)
    return UnknownMark(None, None, place) if (place := next(likely, None)) else None


def _telling(line: Line) -> str:
    words = [word for word in split_words(line.text) if sum(map(str.isalpha, word)) > len(word) / 2]
    kept = [word for word in words if word not in TRADE_WORDS and word not in LEGAL_FORMS]
    letters = "".join(kept)
    usable = len(letters) >= FEWEST_LETTERS and not EQUIPMENT.intersection([letters, *kept[:1]])
    return fold(letters) if usable else ""


class Groups:
    """Lettering decides where a mark and a group both have some. Otherwise their looks do."""

    def __init__(self) -> None:
        self._lettered: dict[int, str] = {}
        self._pictured: list[int] = []
        self._looks = np.empty((64, WIDTH), np.float32)

    def add(self, group: int, letters: str | None, descriptor: Floats | None) -> None:
        if letters:
            self._lettered[group] = letters
        if descriptor is not None:
            if len(self._pictured) == len(self._looks):
                self._looks = np.vstack([self._looks, self._looks])
            self._looks[len(self._pictured)] = mark_head().project(descriptor)
            self._pictured.append(group)

    def find(self, letters: str | None, descriptor: Floats | None) -> int | None:
        scorer = Levenshtein.normalized_similarity
        if letters and (
            best := process.extractOne(
                letters, self._lettered, scorer=scorer, score_cutoff=SAME_LETTERS
            )
        ):
            return int(best[2])
        if descriptor is None or not self._pictured:
            return None
        likeness = self._looks[: len(self._pictured)] @ mark_head().project(descriptor)
        group = self._pictured[likeness.argmax()]
        rivals = letters and group in self._lettered
        return group if likeness.max() >= SAME_LOOK and not rivals else None
