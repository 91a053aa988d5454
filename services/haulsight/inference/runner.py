"""The seam between the pipeline and whatever executes its networks."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from haulsight.inference.models import Model

Floats = NDArray[np.float32]


class Runner(Protocol):
    """Safe to call from many threads at once."""

    def run(self, model: Model, pixels: NDArray[np.uint8]) -> Floats:
        """Execute one batch of at most `model.per_request` pictures of one of the model's sizes."""

    def prepare(self, *models: Model) -> None:
        """Have the models ready to run, or raise UnavailableError."""


def run_batched(
    runner: Runner, model: Model, pictures: Sequence[NDArray[np.uint8]]
) -> list[Floats]:
    """One output per picture, in order, from as few batches as their sizes allow."""
    by_size = defaultdict(list)
    for index, picture in enumerate(pictures):
        by_size[picture.shape].append(index)
    outputs: dict[int, Floats] = {}
    for indices in by_size.values():
        for start in range(0, len(indices), model.per_request):
            batch = indices[start : start + model.per_request]
            results = runner.run(model, np.stack([pictures[index] for index in batch]))
            outputs.update(zip(batch, results, strict=True))
    return [outputs[index] for index in range(len(pictures))]
