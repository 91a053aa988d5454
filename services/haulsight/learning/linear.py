"""Softmax regression on top of logits that are already there."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from haulsight.inference.runner import Floats
from haulsight.vision.tuning import softmax

Answers = NDArray[np.int64]

# About the size of a centred descriptor along one direction, so biases are held back alike.
BIAS_INPUT = 0.06


def fit_correction(
    features: Floats, logits: Floats, answers: Answers, caution: float, centred: bool = True
) -> Floats:
    """A row of weights for each label, its bias last. `caution` holds the weights near zero.

    Rare labels count for more. Centring keeps a label that has no example from being pushed down
    merely because every example is from one site.
    """
    mean = features.mean(0) * centred
    rows = np.hstack([features - mean, np.full((len(features), 1), BIAS_INPUT)])
    truth = np.eye(logits.shape[1])[answers]
    shares = truth.sum(0)[answers, None] ** -0.5
    shares /= shares.mean()

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(logits.shape[1], -1)
        chances = softmax(logits + rows @ weights.T)
        surprise = -(shares * truth * np.log(chances + 1e-12)).sum()
        slope = (shares * (chances - truth)).T @ rows + 2 * caution * weights
        return surprise + caution * (weights**2).sum(), slope.ravel()

    start = np.zeros(logits.shape[1] * rows.shape[1])
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200})
    weights = found.x.reshape(logits.shape[1], -1)
    biases = BIAS_INPUT * weights[:, -1] - weights[:, :-1] @ mean
    return np.column_stack([weights[:, :-1], biases]).astype(np.float32)
