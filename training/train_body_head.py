"""Seed every body type from SigLIP 2's text tower, and refine those that the photos show.

python -m training.train_body_head WORK
"""

import random
import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import AutoTokenizer, SiglipTextModel

from haulsight.freight.bodies import BODY_TYPES
from haulsight.inference.backends import open_runner
from haulsight.inference.models import MARK_DESCRIBER, HubWeights
from haulsight.inference.runner import Floats, Runner
from haulsight.learning.linear import fit_correction
from haulsight.media.images import read_image
from haulsight.settings import Settings
from haulsight.vision.body import HEAD_FILE, KINDS, BodyHead, portrait
from haulsight.vision.boxes import Box
from haulsight.vision.logos.descriptors import describe, unit
from haulsight.vision.trucks import find_vehicles
from training.marks.materials import materials_parser
from training.photos import Photo, listed_photos

TEMPLATES = ("a photo of a {}.", "a blurry traffic camera photo of a {}.", "a {} on the road.")
TRAINED_LENGTH = 64
VIEWS, CAUTION = 4, 0.02


def seeded_head() -> BodyHead:
    listed = tomllib.loads(Path(__file__).with_name("body_phrases.toml").read_text("utf-8"))
    source = MARK_DESCRIBER.source
    assert isinstance(source, HubWeights)
    tokenizer = AutoTokenizer.from_pretrained(source.repository, revision=source.revision)
    model = SiglipTextModel.from_pretrained(source.repository, revision=source.revision)
    owners, rows = [], []
    for kind in KINDS:
        for phrase in listed[kind]:
            texts = [template.format(phrase) for template in TEMPLATES]
            tokens = tokenizer(
                texts, padding="max_length", max_length=TRAINED_LENGTH, return_tensors="pt"
            )
            with torch.inference_mode():
                rows.append(unit(model(tokens.input_ids).pooler_output.numpy()).mean(0))
            owners.append(kind)
    members = (np.array(KINDS)[:, None] == owners).astype(np.float32)
    return BodyHead(
        unit(np.array(rows)), members / members.sum(1, keepdims=True), np.empty(0, np.float32)
    )


def described(runner: Runner, photo: Photo) -> Floats:
    """The largest truck as it is, then cut less exactly, mirrored and in other colours."""
    frame, chance = read_image(photo.path), random.Random(photo.path.name)
    boxes = [vehicle.box for vehicle in find_vehicles(runner, frame)] or [Box.of(frame)]
    box = max(boxes, key=lambda box: box.area)
    views = [portrait(frame, box)]
    for number in range(1, VIEWS):
        sides = zip(box, (box.width, box.height) * 2, strict=True)
        view = portrait(
            frame, Box.rounded(edge + chance.uniform(-0.05, 0.05) * side for edge, side in sides)
        )
        view = view[..., chance.sample(range(3), 3)] if number > 1 else view
        views.append(np.ascontiguousarray(view[:, :: -1 if number % 2 else 1]))
    return describe(runner, views)


def fitted(seeded: BodyHead, views: Floats, bodies: Sequence[str]) -> BodyHead:
    rows = views.reshape(-1, views.shape[-1])
    answers = np.repeat([KINDS.index(body) for body in bodies], VIEWS)
    weights = fit_correction(rows, seeded.seeded(rows)[:, : len(BODY_TYPES)], answers, CAUTION)
    return BodyHead(seeded.phrases, seeded.kinds, weights)


def main() -> None:
    work, runner = materials_parser(__doc__).parse_args().work, open_runner(Settings())
    photos = [photo for photo in listed_photos(work / "photos") if photo.body]
    views = np.array([described(runner, photo) for photo in photos])
    head = fitted(seeded_head(), views, [photo.body for photo in photos])
    np.savez(HEAD_FILE, allow_pickle=False, **vars(head))


if __name__ == "__main__":
    main()
