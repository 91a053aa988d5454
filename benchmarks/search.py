"""Time the gallery search and the name matching on large generated catalogs.

python -m benchmarks.search [--pictures N] [--names N]
"""

import argparse
import random
import time

import numpy as np

from benchmarks.timing import milliseconds, report
from haulsight.freight.companies import LogoClass
from haulsight.inference.runner import Floats
from haulsight.vision.boxes import Box
from haulsight.vision.logos.descriptors import unit
from haulsight.vision.logos.gallery import NEAREST
from haulsight.vision.logos.head import WIDTH
from haulsight.vision.logos.neighbours import Neighbours
from haulsight.vision.text.names import NameMatcher
from haulsight.vision.text.reading import Line

QUERIES, PER_CLASS = 200, 10
# Views of one mark come out at a cosine of about 0.7, as real ones do.
SPREAD = 0.65
TRADES = ("Transport", "Trucking LLC", "Logistics Inc", "Foods", "Express", "Farms", "")


def invented_name(chance: random.Random) -> str:
    def word() -> str:
        parts = ("bcdfghjklmnprstvwrstln", "aeiouaeo", ["", "", *"nrsl"])
        return "".join(
            chance.choice(each) for _ in range(chance.choice([2, 3, 3])) for each in parts
        )

    words = [word() for _ in range(chance.choice([1, 1, 2]))]
    return " ".join([*words, chance.choice(TRADES)]).title().strip()


def pictures(count: int) -> None:
    chance = np.random.default_rng(0)
    # Real descriptors' variance falls off along their principal directions in about this way.
    shape = ((1 + np.arange(WIDTH) / 12) ** -0.7).astype(np.float32)

    def directions(size: int) -> Floats:
        return unit(chance.standard_normal((size, WIDTH), np.float32) * shape)

    marks = directions(count // PER_CLASS)
    rows = np.vstack([unit(marks + SPREAD * directions(len(marks))) for _ in range(PER_CLASS)])
    queries, started = unit(marks[:QUERIES] + SPREAD * directions(QUERIES)), time.perf_counter()
    index, built = Neighbours(rows), time.perf_counter() - started
    exact = [np.argpartition(-each, PER_CLASS)[:PER_CLASS] for each in queries @ rows.T]
    found = [
        np.isin(best, index.nearest(query, NEAREST)[0])
        for best, query in zip(exact, queries, strict=True)
    ]
    taken = milliseconds(lambda query: index.nearest(query, NEAREST), queries)
    report(
        pictures=count,
        build_s=round(built),
        ms_p50_p95=taken,
        recall_of_best_10=float(np.mean(found)),
    )


def names(count: int) -> None:
    chance = random.Random(0)
    listed, started = list({invented_name(chance): 0 for _ in range(count)}), time.perf_counter()
    matcher, built = NameMatcher(map(LogoClass, listed)), time.perf_counter() - started
    truck, chosen = Box(0, 0, 1000, 400), chance.sample(listed, QUERIES)

    def lettering(name: str) -> list[Line]:
        texts = name.upper(), "Driven to deliver", "www.example.com", "1-800-555-0100", "53"
        return [
            Line(Box(100, 80 * row, 600, 80 * row + (30 if row else 60)), text, (0.97,) * len(text))
            for row, text in enumerate(texts)
        ]

    trucks = list(map(lettering, chosen))
    right = [
        any(name in each.companies for each in matcher.match(lines, truck))
        for name, lines in zip(chosen, trucks, strict=True)
    ]
    taken = milliseconds(lambda lines: matcher.match(lines, truck), trucks)
    report(
        names=len(listed), build_s=round(built, 1), ms_p50_p95=taken, found=float(np.mean(right))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=int, default=1_000_000)
    parser.add_argument("--names", type=int, default=100_000)
    options = parser.parse_args()
    names(options.names)
    pictures(options.pictures)


if __name__ == "__main__":
    main()
