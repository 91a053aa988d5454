"""A truck's body type, and telling trucks from the cars and buses that the detector lets in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from haulsight.freight.bodies import BODY_TYPES, BodyType
from haulsight.inference.models import TRAINED
from haulsight.inference.runner import Floats, Runner
from haulsight.media.pixels import Pixels, brighten, shrink
from haulsight.vision.boxes import Box
from haulsight.vision.logos.descriptors import describe
from haulsight.vision.text.reading import Line
from haulsight.vision.text.words import plain
from haulsight.vision.tuning import Correction, softmax

HEAD_FILE = TRAINED / "body_head.npz"
KINDS = (*BODY_TYPES, "car", "bus", "other")
# SigLIP 2's learned scale between a cosine and a logit.
SHARPNESS = 112
# The makers of cooling units put their names on them.
_COOLING = re.compile(r"THERMO ?KING|TRANSICOLD|FRIGORIFIC")
COOLED_CONFIDENCE = 0.8
_VAN = BODY_TYPES.index("van")


@dataclass(frozen=True)
class Body:
    type: BodyType
    confidence: float


@dataclass(frozen=True, eq=False)
class BodyHead:
    phrases: Floats  # text embeddings, which seed every kind
    kinds: Floats  # for each kind, the share of each phrase in it
    weights: Floats  # learned from photos: a row for each body type, with its bias last

    def seeded(self, descriptors: Floats) -> Floats:
        logits: Floats = np.log(np.exp(SHARPNESS * descriptors @ self.phrases.T) @ self.kinds.T)
        return logits

    def body_logits(self, descriptors: Floats) -> Floats:
        learned = descriptors @ self.weights[:, :-1].T + self.weights[:, -1]
        seeded = self.seeded(descriptors)[..., : len(BODY_TYPES)]
        logits: Floats = seeded + learned
        # The photos show no van, so they have no say in a van's odds against all trucks.
        trucks = [np.logaddexp.reduce(np.delete(each, _VAN, -1), -1) for each in (logits, seeded)]
        logits[..., _VAN] = seeded[..., _VAN] + trucks[0] - trucks[1]
        return logits


@cache
def body_head() -> BodyHead:
    with np.load(HEAD_FILE) as stored:
        return BodyHead(**{name: values.astype(np.float32) for name, values in stored.items()})


def portrait(frame: Pixels, truck: Box) -> Pixels:
    return brighten(shrink(truck.grow(0.02 * truck.width, 0.05 * truck.height).crop(frame), 640))


def describe_truck(runner: Runner, frame: Pixels, truck: Box) -> Floats:
    descriptor: Floats = describe(runner, [portrait(frame, truck)])[0]
    return descriptor


def freight_share(descriptor: Floats) -> float:
    """How likely it is a truck or a van, and not a car, a bus or scenery."""
    return float(softmax(body_head().seeded(descriptor))[: len(BODY_TYPES)].sum())


def body_of(
    descriptor: Floats, correction: Correction | None = None, lines: Iterable[Line] = ()
) -> Body:
    logits = body_head().body_logits(descriptor)
    if correction:
        logits += correction.logits(BODY_TYPES, descriptor)
    shares = softmax(logits)
    body = Body(BODY_TYPES[shares.argmax()], float(shares.max()))
    if body.type == "box" and any(_COOLING.search(plain(line.text)) for line in lines):
        return Body("reefer", COOLED_CONFIDENCE)
    return body
