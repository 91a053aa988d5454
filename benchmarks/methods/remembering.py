"""A runner that computes each picture once, and still adds up what every call would have cost."""

import hashlib
import time

import numpy as np

from haulsight.inference.models import Model
from haulsight.inference.runner import Floats, Runner
from haulsight.media.pixels import Pixels


class Remembering:
    def __init__(self, runner: Runner) -> None:
        self.prepare, self._runner = runner.prepare, runner
        self._known: dict[bytes, tuple[Floats, float]] = {}
        self._saved = 0.0

    def clock(self) -> float:
        return time.perf_counter() + self._saved

    def run(self, model: Model, pixels: Pixels) -> Floats:
        return np.stack([self._one(model, picture) for picture in pixels])

    def _one(self, model: Model, picture: Pixels) -> Floats:
        key = hashlib.sha1(model.name.encode() + picture.tobytes()).digest()
        if key in self._known:
            self._saved += self._known[key][1]
        else:
            self.prepare(model)
            started = time.perf_counter()
            self._known[key] = (
                self._runner.run(model, picture[None])[0],
                time.perf_counter() - started,
            )
        return self._known[key][0]
