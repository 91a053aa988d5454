"""Searching galleries and names, where the large case takes another path than the small."""

import random

import numpy as np

from haulsight.freight.companies import LogoClass
from haulsight.vision.logos import neighbours
from haulsight.vision.logos.descriptors import unit
from haulsight.vision.logos.head import mark_head
from haulsight.vision.text.lookup import MOST_COMPARED
from haulsight.vision.text.names import NameMatcher
from haulsight.vision.tuning import softmax
from tests.vision.test_names import named, stacked


def test_a_large_gallery_finds_the_same_row(monkeypatch):
    monkeypatch.setattr(neighbours, "MOST_EXACT", 1000)
    chance = np.random.default_rng(0)
    rows = unit(chance.normal(size=(4000, 64)).astype(np.float32))
    index = neighbours.Neighbours(rows)
    queries = unit(rows[:50] + 0.03 * chance.normal(size=(50, 64)).astype(np.float32))
    assert sum(index.nearest(query, 5)[0][0] == at for at, query in enumerate(queries)) >= 48


def test_more_classes_ask_for_more_proof():
    few, many = (softmax(mark_head().logits(np.array([0.6]), classes))[0] for classes in (3, 3000))
    assert few > 0.9 > many


def test_a_long_list_of_names_matches_like_a_short_one():
    chance = random.Random(0)
    others = [
        "".join(chance.choices("abdeiklmnorstu", k=9)) + " Transport" for _ in range(MOST_COMPARED)
    ]
    matcher = NameMatcher(map(LogoClass, [*others, "Black Horse Carriers", "XPO", "Werner"]))
    for text, company in [
        ("BLACK HORME", "Black Horse Carriers"),
        ("XPO", "XPO"),
        ("W~ARNER", "Werner"),
    ]:
        assert named(stacked(text), matcher) == {company}
    assert named(stacked("TRANSPORT"), matcher) == set()
