"""Trying each part of a tuning on held-out pictures, and keeping what helps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sklearn.model_selection import GroupKFold

from haulsight.errors import BadInputError
from haulsight.inference.runner import Runner
from haulsight.learning.examples import Example
from haulsight.learning.fitting import fit_body, fit_marks, fit_tree
from haulsight.vision.body import body_of
from haulsight.vision.index import Index
from haulsight.vision.naming import name_views
from haulsight.vision.tuning import Tuning

Fusion = Literal["best", "text", "tree"]

FOLDS = 5
# One wrong company outweighs this many right ones.
WRONG_COST = 2
BEFORE, MARKS, TREE, BOTH = "built in", "gallery classifier", "tree fusion", "classifier and tree"


@dataclass
class HeldOut:
    companies: int = 0
    right: int = 0
    wrong: int = 0
    bodies: int = 0
    bodies_right: int = 0

    @property
    def worth(self) -> int:
        return self.right - WRONG_COST * self.wrong

    def add(self, runner: Runner, index: Index, example: Example) -> None:
        truth = {label.name for label in example.image.labels}
        named = {
            company.logo_class.name
            for truck in example.trucks
            for company in name_views(runner, index, [truck]).companies
        }
        self.companies += len(truth)
        self.right += len(named & truth)
        self.wrong += len(named - truth)
        if example.body is not None:
            self.bodies += 1
            self.bodies_right += body_of(example.body, index.tuning.body).type == example.image.body


@dataclass(frozen=True)
class Choice:
    tuning: Tuning
    figures: dict[str, HeldOut]
    naming: str  # the key of the figures that it was chosen by


def choose_tuning(
    runner: Runner, index: Index, examples: Sequence[Example], fusion: Fusion
) -> Choice:
    groups = [each.image.group or str(each.image.path) for each in examples]
    if len(set(groups)) < FOLDS:
        raise BadInputError(f"Training needs pictures of at least {FOLDS} different trucks")
    figures = {name: HeldOut() for name in (BEFORE, MARKS, TREE, BOTH)}
    for learn, test in GroupKFold(FOLDS).split(examples, groups=groups):
        for name, tuning in _candidates(runner, index, [examples[at] for at in learn]).items():
            for at in test:
                figures[name].add(runner, index.tuned(tuning), examples[at])
    allowed = {"best": list(figures), "text": [BEFORE, MARKS], "tree": [TREE, BOTH]}[fusion]
    naming = max(allowed, key=lambda name: figures[name].worth)
    candidates = _candidates(runner, index, examples)
    adapts = figures[MARKS].bodies_right > figures[BEFORE].bodies_right
    body = candidates[MARKS].body if adapts else None
    return Choice(candidates[naming].model_copy(update={"body": body}), figures, naming)


def _candidates(runner: Runner, index: Index, examples: Sequence[Example]) -> dict[str, Tuning]:
    plain, body = Tuning(), fit_body(examples)
    marks = Tuning(marks=fit_marks(index, examples), body=body)
    trees = [fit_tree(runner, index.tuned(each), examples) for each in (plain, marks)]
    return {
        BEFORE: plain,
        MARKS: marks,
        TREE: Tuning(body=body, fusion=trees[0]),
        BOTH: Tuning(marks=marks.marks, body=body, fusion=trees[1]),
    }
