"""Prometheus metrics of the process that runs jobs."""

import numpy as np
from numpy.typing import NDArray
from prometheus_client import Counter, Histogram

from haulsight.inference.models import Model
from haulsight.inference.runner import Floats, Runner

STAGE_SECONDS = Histogram(
    "haulsight_stage_seconds",
    "Time in each stage of a job: waiting, analysing, storing, and each network within analysing",
    ["stage"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600),
)
ATTEMPTS = Counter("haulsight_job_attempts", "Attempts at jobs, by outcome", ["kind", "outcome"])


class TimedRunner:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def run(self, model: Model, pixels: NDArray[np.uint8]) -> Floats:
        with STAGE_SECONDS.labels(model.name).time():
            return self._runner.run(model, pixels)

    def prepare(self, *models: Model) -> None:
        self._runner.prepare(*models)
