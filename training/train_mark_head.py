"""Learn the projection in which marks are compared, and what turns a likeness into a confidence.

python -m training.train_mark_head WORK
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from haulsight.inference.runner import Floats
from haulsight.vision.logos.descriptors import unit
from haulsight.vision.logos.head import HEAD_FILE, MOST_LIKENESS, WIDTH
from training.marks.materials import materials_parser
from training.marks.pairs import described_views

Loss = Callable[[Tensor, Tensor, Tensor], Tensor]

STEPS, BATCH, RATE = 250, 128, 3e-4
HELD_OUT = 400
GALLERY_SIZES, DRAWS = (3, 10, 30, 100, 200), 20


def binomial_deviance(likeness: Tensor, same: Tensor, other: Tensor) -> Tensor:
    pull = functional.softplus(-2 * (likeness[same] - 0.5)).mean()
    return pull + functional.softplus(50 * (likeness[other] - 0.5)).mean()


def fit_projection(views: Floats, loss: Loss = binomial_deviance) -> tuple[Floats, Floats]:
    """The mean to take off, and a matrix learned from the identity and then cut down by PCA."""
    torch.manual_seed(0)
    mean = views.mean((0, 1))
    centred, matrix = torch.tensor(views - mean), torch.eye(len(mean), requires_grad=True)
    optimiser = torch.optim.Adam([matrix], RATE)
    marks = torch.arange(BATCH).repeat_interleave(views.shape[1])
    other = marks[:, None] != marks
    same = ~other & ~torch.eye(len(marks), dtype=torch.bool)
    for _ in range(STEPS):
        rows = centred[torch.randperm(len(views))[:BATCH]].flatten(0, 1)
        rows = functional.normalize(rows @ matrix)
        optimiser.zero_grad()
        loss(rows @ rows.T, same, other).backward()
        optimiser.step()
    learned = matrix.detach().numpy()
    projected = unit((views - mean).reshape(-1, len(mean)) @ learned)
    return mean, learned @ np.linalg.eigh(projected.T @ projected)[1][:, ::-1][:, :WIDTH]


def trials(rows: Floats, size: int, seed: int) -> tuple[Tensor, Tensor]:
    """Likenesses to a gallery of clean artwork, for its own marks and as many strangers' marks.
    A stranger's answer is `size`."""
    order = np.random.default_rng(seed).permutation(len(rows))
    queries = rows[order[: 2 * size], 1:]
    answers = np.arange(2 * size).clip(max=size).repeat(queries.shape[1])
    likeness = queries.reshape(-1, WIDTH) @ rows[order[:size], 0].T
    return torch.tensor(likeness), torch.tensor(answers)


def fit_odds(rows: Floats) -> Floats:
    """The three numbers of `Head.logits`, by maximum likelihood."""
    draws = [trials(rows, size, seed) for size in GALLERY_SIZES for seed in range(DRAWS)]
    odds = torch.tensor([12.0, 4.0, 1.0], requires_grad=True)
    optimiser = torch.optim.LBFGS([odds], max_iter=60, line_search_fn="strong_wolfe")

    def surprise() -> Tensor:
        optimiser.zero_grad()
        total = torch.zeros(())
        for likeness, answers in draws:
            stranger = (odds[1] + odds[2] * np.log(likeness.shape[1])).expand(len(likeness), 1)
            logits = torch.cat([odds[0] * likeness.clamp(max=MOST_LIKENESS).atanh(), stranger], 1)
            total = total + functional.cross_entropy(logits, answers)
        total.backward()
        return total

    optimiser.step(surprise)
    fitted: Floats = odds.detach().numpy()
    return fitted


def main() -> None:
    views = described_views(materials_parser(__doc__).parse_args().work)
    mean, matrix = fit_projection(views[HELD_OUT:])
    held_out = unit((views[:HELD_OUT] - mean) @ matrix)
    odds = fit_odds(held_out)
    mean, matrix = fit_projection(views)
    np.savez(HEAD_FILE, mean=mean, matrix=matrix.astype(np.float16), odds=odds)
    print(f"odds: {odds}")


if __name__ == "__main__":
    main()
