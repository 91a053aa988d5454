"""Nearest neighbours by cosine, with FAISS: exact among few rows, IVF-PQ among many."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from haulsight.inference.runner import Floats

# Up to here an exact search takes under 3 ms, and needs no training.
MOST_EXACT = 50_000
PROBED_SHARE = 0.25
TRAINING_ROWS_PER_LIST = 40
# The coarse codes only shortlist. This many times the rows asked for are then compared in full.
SHORTLIST = 6


class Neighbours:
    def __init__(self, rows: Floats) -> None:
        import faiss  # late: a catalog with no pictures need not wait for it

        faiss.omp_set_num_threads(1)
        count, width = rows.shape
        self._index: Any
        if count <= MOST_EXACT:
            self._index = faiss.IndexFlatIP(width)
        else:
            lists = round(math.sqrt(count))
            layout = f"IVF{lists},PQ{width // 2}x4fs,Refine(SQfp16)"
            self._index = faiss.index_factory(width, layout, faiss.METRIC_INNER_PRODUCT)
            self._index.train(rows[:: max(1, count // (TRAINING_ROWS_PER_LIST * lists))])
            self._index.k_factor = SHORTLIST
            faiss.extract_index_ivf(self._index).nprobe = round(PROBED_SHARE * lists)
        self._index.add(rows)

    def nearest(self, query: Floats, count: int) -> tuple[NDArray[np.int64], Floats]:
        """The places and the values of the rows most like the query, the best first."""
        places = self._index.search(query[None], count)[1][0]
        places = places[places >= 0]
        return places, self._index.reconstruct_batch(places)
