"""Fitting each part of a tuning. A part with too few examples is None."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from haulsight.freight.bodies import BODY_TYPES
from haulsight.inference.runner import Floats, Runner
from haulsight.learning.examples import Example
from haulsight.learning.linear import fit_correction
from haulsight.vision import branches
from haulsight.vision.body import body_head
from haulsight.vision.fusion import uncontested
from haulsight.vision.index import Index
from haulsight.vision.logos.head import mark_head
from haulsight.vision.tuning import NO_LOGO, Correction, Tree, Verdict

FEWEST_EXAMPLES = 4
MARK_CAUTION, BODY_CAUTION = 0.1, 0.02
OUT_OF_REACH = -20
# A wrong company is worse than none, so a place with no logo counts for this many.
NEITHER_WEIGHT = 3


def fit_marks(index: Index, examples: Sequence[Example]) -> Correction | None:
    """Over the galleries' classes and no logo, from the marks that the finder really proposes."""
    marks = [
        (mark.descriptor, example.name_at(mark.box))
        for example in examples
        for truck in example.trucks
        for mark in truck.marks
        if mark.descriptor is not None
    ]
    if len(marks) < FEWEST_EXAMPLES or not len(index.gallery):
        return None
    rows = mark_head().project(np.array([descriptor for descriptor, _ in marks]))
    columns = {name: at for at, name in enumerate([*sorted(index.gallery.names), NO_LOGO])}
    logits = np.full((len(rows), len(columns)), OUT_OF_REACH, np.float32)
    for row, query in zip(logits, rows, strict=True):
        names, _, found = index.gallery.compare(query)
        row[[columns[name] for name in (*names, NO_LOGO)]] = found
    answers = np.array([columns.get(name, columns[NO_LOGO]) for _, name in marks])
    return _correction(list(columns), fit_correction(rows, logits, answers, MARK_CAUTION))


def fit_body(examples: Sequence[Example]) -> Correction | None:
    labelled = [each for each in examples if each.body is not None]
    if len(labelled) < FEWEST_EXAMPLES:
        return None
    rows = np.array([each.body for each in labelled])
    answers = np.array([BODY_TYPES.index(each.image.body) for each in labelled])
    logits = body_head().body_logits(rows)
    return _correction(BODY_TYPES, fit_correction(rows, logits, answers, BODY_CAUTION, False))


def fit_tree(runner: Runner, index: Index, examples: Sequence[Example]) -> Tree | None:
    """The paper's fusion: from both branches' scores to which of them is right."""
    features, verdicts = [], []
    for example in examples:
        for truck in example.trucks:
            named = uncontested(branches.text_matches(index, truck), truck)
            for place in branches.places(runner, index, truck, named):
                features.append(place.features)
                verdicts.append(_verdict(place, {label.name for label in example.image.labels}))
    if len(features) < FEWEST_EXAMPLES:
        return None
    weights = [NEITHER_WEIGHT if each == "neither" else 1 for each in verdicts]
    fitted = DecisionTreeClassifier(max_depth=4, min_samples_leaf=3, random_state=0)
    return _tree(fitted.fit(features, verdicts, weights), 0)


def _verdict(place: branches.Place, truth: set[str]) -> Verdict:
    text, image = (bool(each and each.name in truth) for each in (place.text, place.image))
    return "both" if text and image else "text" if text else "image" if image else "neither"


def _tree(fitted: Any, node: int) -> Tree:
    nodes = fitted.tree_
    if nodes.children_left[node] < 0:
        return Tree(verdict=fitted.classes_[nodes.value[node].argmax()].item())
    sides = _tree(fitted, nodes.children_left[node]), _tree(fitted, nodes.children_right[node])
    return Tree(feature=int(nodes.feature[node]), threshold=nodes.threshold[node], branches=sides)


def _correction(labels: Sequence[str], weights: Floats) -> Correction:
    return Correction(labels=list(labels), weights=weights.astype(float).round(4).tolist())
