"""Gathering what scenes are painted from, once for all recipes."""

import argparse
import pickle
from pathlib import Path

import numpy as np

from haulsight.inference.backends import open_runner
from haulsight.media.images import read_image
from haulsight.media.pixels import brighten, scale
from haulsight.settings import Settings
from haulsight.vision.trucks import find_vehicles
from training.marks.artwork import Designer
from training.marks.painting import Materials
from training.photos import listed_photos

MARKS, NOTICES = 6000, 300
TRUCK_AREA = 400_000


def materials_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("work", type=Path, help="holds photos/, fonts/ and icons/")
    return parser


def load_materials(work: Path) -> Materials:
    kept = work / "materials.pickle"
    if not kept.exists():
        kept.write_bytes(pickle.dumps(_gather(work)))
    materials: Materials = pickle.loads(kept.read_bytes())
    return materials


def _gather(work: Path) -> Materials:
    runner, designer = open_runner(Settings()), Designer(work / "fonts", work / "icons", seed=0)
    trucks = []
    for photo in listed_photos(work / "photos"):
        if photo.marks == "none":
            frame = read_image(photo.path)
            for truck in find_vehicles(runner, frame)[:1]:
                factor = min(1, (TRUCK_AREA / truck.box.area) ** 0.5)
                trucks.append((brighten(scale(frame, factor)), truck.box.scale(factor)))
    return Materials(
        trucks,
        [np.asarray(designer.mark()) for _ in range(MARKS)],
        [np.asarray(designer.notice()) for _ in range(NOTICES)],
    )
