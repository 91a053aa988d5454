"""Finding the spellings that are near a piece of lettering, among any number of them."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

# Pairs less alike than this are not worth weighing.
LEAST_SIMILARITY = 0.72
# Up to here, comparing with every spelling is the faster way.
MOST_COMPARED = 3000
# Each query is compared only with those that share most of its rarest trigrams.
RAREST_TRIGRAMS, SHORTLIST = 12, 60


class Lookup:
    def __init__(self, spellings: Sequence[str]) -> None:
        self._spellings = spellings
        if len(spellings) > MOST_COMPARED:
            padded = [f" {each} " for each in spellings]
            self._lengths = np.array([len(each) for each in spellings])
            owners = np.repeat(np.arange(len(padded), dtype=np.int32), self._lengths + 2)[:-2]
            codes = _trigrams("".join(padded))
            order = np.argsort(codes, kind="stable")
            distinct, starts = np.unique(codes[order], return_index=True)
            runs = np.split(owners[order], starts[1:])
            self._holders = dict(zip(distinct.tolist(), runs, strict=True))

    def alike(self, queries: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The place of each query and of each spelling near it."""
        if len(self._spellings) <= MOST_COMPARED:
            yield from _near(queries, self._spellings)
            return
        for row, query in enumerate(queries):
            listed = self._shortlist(query)
            near = _near([query], [self._spellings[place] for place in listed])
            yield from ((row, listed[column]) for _, column in near)

    def _shortlist(self, query: str) -> list[int]:
        holders = (self._holders.get(code) for code in _trigrams(f" {query} ").tolist())
        runs = sorted((run for run in holders if run is not None), key=len)[:RAREST_TRIGRAMS]
        # A trigram of "TRANSPORT" is in a tenth of all names, and tells none apart.
        runs = [run for run in runs[2:] if len(run) < MOST_COMPARED] + runs[:2]
        if not runs:
            return []
        owners, shared = np.unique(np.concatenate(runs), return_counts=True)
        fit = shared - np.abs(self._lengths[owners] - len(query)) / 2
        best = np.argpartition(-fit, min(SHORTLIST, len(fit) - 1))[:SHORTLIST]
        places: list[int] = owners[best].tolist()
        return places


def _trigrams(text: str) -> NDArray[np.int32]:
    letters = np.frombuffer(text.encode("ascii"), np.uint8).astype(np.int32)
    return letters[:-2] << 16 | letters[1:-1] << 8 | letters[2:]


def _near(queries: Sequence[str], spellings: Sequence[str]) -> Iterator[tuple[int, int]]:
    scorer = Levenshtein.normalized_similarity
    scores = process.cdist(queries, spellings, scorer=scorer, score_cutoff=LEAST_SIMILARITY)
    yield from ((row, column) for row, column in np.argwhere(scores).tolist())
