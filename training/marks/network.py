"""The mark finder: MobileNetV4, a feature pyramid, and a box, score and mask for each cell."""

from collections.abc import Mapping

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

BACKBONE = "timm/mobilenetv4_conv_small.e2400_r224_in1k"
REVISION = "331fb803779522b685cf942e15f914fb6741c1eb"
STRIDE, WIDTH = 8, 48
BLOCKS_PER_STAGE = (2, 2, 6, 6)


def _layer(inputs: int, outputs: int, size: int, stride: int = 1, groups: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, size // 2, groups=groups, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def _pretrained(
    weights: Mapping[str, Tensor], convolution: str, norm: str, stride: int
) -> nn.Module:
    """timm itself needs torchvision, so the backbone is laid out from its tensors' shapes."""
    kernel = weights[f"{convolution}.weight"]
    outputs, inputs, size, _ = kernel.shape
    groups = outputs if inputs == 1 else 1
    layer = _layer(inputs * groups, outputs, size, stride, groups)
    layer[0].weight.data.copy_(kernel)
    layer[1].load_state_dict({key: weights[f"{norm}.{key}"] for key in layer[1].state_dict()})
    return layer[:2] if "dw_start" in norm or "pw_proj" in norm else layer


class _Block(nn.Module):
    def __init__(self, weights: Mapping[str, Tensor], name: str, stride: int) -> None:
        super().__init__()
        parts = [
            _pretrained(
                weights, f"{name}.{part}.conv", f"{name}.{part}.bn", stride if "mid" in part else 1
            )
            for part in ("dw_start", "pw_exp", "dw_mid", "pw_proj")
            if f"{name}.{part}.conv.weight" in weights
        ]
        self.residual = bool(parts) and stride == 1
        parts = parts or [_pretrained(weights, f"{name}.conv", f"{name}.bn1", stride)]
        self.layers = nn.Sequential(*parts)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.layers(x) if self.residual else self.layers(x)


class MarkFinder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        weights = load_file(hf_hub_download(BACKBONE, "model.safetensors", revision=REVISION))
        self.stem = _pretrained(weights, "conv_stem", "bn1", 2)
        self.stages = nn.ModuleList(
            nn.Sequential(
                *(_Block(weights, f"blocks.{stage}.{n}", 1 if n else 2) for n in range(count))
            )
            for stage, count in enumerate(BLOCKS_PER_STAGE)
        )
        self.sides = nn.ModuleList(_layer(channels, WIDTH, 1) for channels in (64, 96, 128))
        self.blends = nn.ModuleList(_layer(WIDTH, WIDTH, 3) for _ in range(3))
        self.head = nn.Sequential(_layer(WIDTH, WIDTH, 3), nn.Conv2d(WIDTH, 6, 1))
        self.head[1].bias.data = torch.tensor([0.5, 0.5, 0.5, 0.5, -4, -3])

    def raw(self, pixels: Tensor) -> Tensor:
        """For each cell: the logits of its box's four reaches, of its score and of its mask."""
        mean, deviation = pixels.new_tensor([[124, 116, 104], [58, 57, 57]]).float()[
            ..., None, None
        ]
        x, levels = self.stem((pixels.float().permute(0, 3, 1, 2) - mean) / deviation), []
        for stage in self.stages:
            levels.append(x := stage(x))
        x = self.blends[2](self.sides[2](levels[3]))
        for level in (1, 0):
            above = functional.interpolate(x, scale_factor=2.0)
            x = self.blends[level](self.sides[level](levels[level + 1]) + above)
        cells: Tensor = self.head(x).permute(0, 2, 3, 1)
        return cells

    def forward(self, pixels: Tensor) -> Tensor:
        cells = self.raw(pixels)
        return torch.cat([reaches(cells), cells[..., 4:].sigmoid()], 3)


def reaches(cells: Tensor) -> Tensor:
    """How far each cell's box extends left, up, right and down from its centre, in pixels."""
    return 2 * STRIDE * cells[..., :4].clamp(max=4).exp()
