"""Descriptors of invented marks: each as clean artwork, and painted on several trucks."""

import random
from pathlib import Path

import numpy as np
from PIL import Image

from haulsight.inference.backends import open_runner
from haulsight.inference.models import MARK_DESCRIBER
from haulsight.inference.runner import Floats
from haulsight.media.images import to_rgb
from haulsight.media.pixels import Pixels
from haulsight.settings import Settings
from haulsight.vision.boxes import Box
from haulsight.vision.logos.descriptors import describe
from training.marks.materials import load_materials
from training.marks.painting import Painter

MARKS, PAINTED_VIEWS = 1200, 3
LEAST_SIDE = 14


def described_views(work: Path) -> Floats:
    """Of shape (mark, view, descriptor). The first view is the artwork."""
    kept = work / f"views.{MARK_DESCRIBER.tag}.npy"
    if not kept.exists():
        materials, runner = load_materials(work), open_runner(Settings())
        painter, chance = Painter(materials, (256, 384), seed=1), random.Random(1)
        rows = []
        for mark in materials.marks[:MARKS]:
            painted = [_painted(painter, chance, mark) for _ in range(PAINTED_VIEWS)]
            rows.append(describe(runner, [to_rgb(Image.fromarray(mark)), *painted]))
        np.save(kept, rows)
    views: Floats = np.load(kept)
    return views


def _painted(painter: Painter, chance: random.Random, mark: Pixels) -> Pixels:
    """Cut as loosely as the finder would."""
    while True:
        scene = painter.scene(only=mark)
        for box in scene.boxes:
            sides = (-box.width, -box.height, box.width, box.height)
            moved = (
                edge + side * chance.gauss(0.03, 0.06)
                for edge, side in zip(box, sides, strict=True)
            )
            cut = Box.rounded(moved).clip(Box.of(scene.pixels))
            if min(cut.width, cut.height) >= LEAST_SIDE or chance.random() < 0.1 < cut.area:
                return cut.crop(scene.pixels)
