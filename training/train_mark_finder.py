"""Train the class-agnostic mark finder on generated scenes. A stopped run resumes.

python -m training.train_mark_finder WORK [--steps N] [--threads N]
"""

import math
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from haulsight.inference.models import INPUT, OUTPUT, TRAINED
from haulsight.vision.boxes import Box
from training.marks.materials import load_materials, materials_parser
from training.marks.network import STRIDE, MarkFinder, reaches
from training.marks.painting import Materials, Painter

SIZE, BATCH = (192, 288), 16
RATE, WARM_UP, AVERAGING = 1.5e-3, 100, 0.995
CHECKPOINT_EVERY = 200
TARGET = TRAINED / "mark_finder.onnx"


class Scenes(torch.utils.data.IterableDataset):
    def __init__(self, materials: Materials, seed: int) -> None:
        self._materials, self._seed = materials, seed

    def __iter__(self) -> Iterator[tuple[Tensor, ...]]:
        worker = torch.utils.data.get_worker_info()
        painter = Painter(self._materials, SIZE, 100 * self._seed + (worker.id if worker else 0))
        while True:
            scene = painter.scene()
            mask = functional.avg_pool2d(torch.from_numpy(scene.mask)[None], STRIDE)[0]
            yield torch.from_numpy(scene.pixels), *_targets(scene.boxes), mask


def _targets(boxes: list[Box]) -> tuple[Tensor, Tensor]:
    """The true reaches from the cells near each box's centre, and each such cell's weight."""
    y, x = (np.mgrid[: SIZE[0] // STRIDE, : SIZE[1] // STRIDE] + 0.5) * STRIDE
    truth, weights = np.ones((*x.shape, 4), np.float32), np.zeros(x.shape, np.float32)
    for box in sorted(boxes, key=lambda box: -box.area):
        off = np.maximum(abs(x - box.centre[0]) / box.width, abs(y - box.centre[1]) / box.height)
        near = off <= max(0.25, off.min())
        truth[near] = np.stack([x - box.x1, y - box.y1, box.x2 - x, box.y2 - y], -1)[near].clip(1)
        weights[near] = near.sum() ** -0.75  # so that large marks do not drown small ones
    return torch.from_numpy(truth), torch.from_numpy(weights)


def _loss(cells: Tensor, truth: Tensor, weights: Tensor, mask: Tensor) -> Tensor:
    """IoU loss on the boxes, and quality focal loss (Li et al., 2020) on the scores."""

    def area(sides: Tensor) -> Tensor:
        return (sides[..., 0] + sides[..., 2]) * (sides[..., 1] + sides[..., 3])

    guess, total = reaches(cells), weights.sum().clamp(min=1)
    shared = area(torch.minimum(guess, truth))
    iou = shared / (area(guess) + area(truth) - shared)
    wanted = (weights > 0) * (0.3 + 0.7 * iou.detach())
    surprise = functional.binary_cross_entropy_with_logits(cells[..., 4], wanted, reduction="none")
    focal = surprise * (cells[..., 4].sigmoid() - wanted) ** 2
    scores = (focal * torch.where(weights > 0, weights, 0.25)).sum() / total
    masks = functional.binary_cross_entropy_with_logits(cells[..., 5], mask)
    return 2 * scores + (-iou.clamp(min=1e-3).log() * weights).sum() / total + 3 * masks


def train(work: Path, steps: int) -> MarkFinder:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = MarkFinder().to(device, memory_format=torch.channels_last)
    swa = torch.optim.swa_utils
    averaged = swa.AveragedModel(
        network, multi_avg_fn=swa.get_ema_multi_avg_fn(AVERAGING), use_buffers=True
    )
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    parts, checkpoint, start = (network, averaged, optimiser), work / "mark_finder.pt", 0
    if checkpoint.exists():
        start, states = torch.load(checkpoint, device)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    # A GPU needs several cores to paint for it. A CPU paints between its own steps.
    painters = torch.get_num_threads() if device == "cuda" else 0
    batches = torch.utils.data.DataLoader(
        Scenes(load_materials(work), start), BATCH, num_workers=painters
    )
    began, halved = time.monotonic(), device == "cuda" or torch.cpu._is_avx512_bf16_supported()
    for step, batch in zip(range(start + 1, steps + 1), batches, strict=False):
        fading = (1 + math.cos(math.pi * step / steps)) / 2
        optimiser.param_groups[0]["lr"] = RATE * min(1, step / WARM_UP) * fading
        pixels, *targets = (each.to(device) for each in batch)
        with torch.autocast(device, torch.bfloat16, enabled=halved):
            cells = network.raw(pixels)
        loss = _loss(cells.float(), *targets)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        averaged.update_parameters(network)
        if step % CHECKPOINT_EVERY == 0 or step == steps:
            torch.save((step, [part.state_dict() for part in parts]), work / "partial.pt")
            (work / "partial.pt").replace(checkpoint)
            print(f"step {step}: loss {loss:.3f}, {time.monotonic() - began:.0f} s", flush=True)
    finished: MarkFinder = averaged.module
    return finished


def export(network: MarkFinder, target: Path) -> None:
    torch.onnx.export(
        network.cpu().eval(),
        (torch.zeros(1, *SIZE, 3, dtype=torch.uint8),),
        target,
        input_names=[INPUT],
        output_names=[OUTPUT],
        dynamic_axes={name: {0: "n", 1: f"{name}_h", 2: f"{name}_w"} for name in (INPUT, OUTPUT)},
        opset_version=20,
        dynamo=False,
    )


def main() -> None:
    parser = materials_parser(__doc__)
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(options.threads)
    export(train(options.work, options.steps), TARGET)


if __name__ == "__main__":
    main()
