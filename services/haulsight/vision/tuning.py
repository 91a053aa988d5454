"""What `haulsight train` learns at a site, in the form in which it is stored and applied."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, FiniteFloat, model_validator

from haulsight.inference.models import MARK_DESCRIBER
from haulsight.inference.runner import Floats

Verdict = Literal["text", "image", "both", "neither"]

NO_LOGO = ""


class Correction(BaseModel):
    """A linear classifier whose logits are added to the built-in ones. A label that it does not
    know gets nothing added, so a class registered later needs no retraining."""

    labels: list[str]
    weights: list[list[FiniteFloat]]  # a row for each label, with its bias last

    @cached_property
    def _rows(self) -> dict[str, Floats]:
        return dict(zip(self.labels, np.array(self.weights, np.float32), strict=True))

    def logits(self, labels: Sequence[str], features: Floats) -> Floats:
        extended = np.append(features, 1)
        added = [self._rows[each] @ extended if each in self._rows else 0 for each in labels]
        return np.array(added, np.float32)


class Tree(BaseModel):
    """A decision tree. A leaf has a verdict; any other node has a test and two branches."""

    verdict: Verdict | None = None
    feature: int = 0
    threshold: float = 0
    branches: tuple["Tree", "Tree"] | None = None

    @model_validator(mode="after")
    def _is_leaf_or_fork(self) -> Self:
        if (self.verdict is None) == (self.branches is None):
            raise ValueError("a node has either a verdict or branches")
        return self

    def decide(self, features: Sequence[float]) -> Verdict:
        if self.branches:
            return self.branches[features[self.feature] > self.threshold].decide(features)
        return self.verdict or "neither"


class Tuning(BaseModel):
    describer: str = MARK_DESCRIBER.tag
    marks: Correction | None = None
    body: Correction | None = None
    fusion: Tree | None = None

    @property
    def is_current(self) -> bool:
        return self.describer == MARK_DESCRIBER.tag


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    shares: Floats = weights / weights.sum(-1, keepdims=True)
    return shares
