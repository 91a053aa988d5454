"""Make the directions that tell trucks, vans, cars and buses apart, from SigLIP 2's text tower.

    pip install torch transformers
    python training/seed_vehicle_kinds.py

No photo is used: each direction is the text embedding of a phrase.
"""

import numpy as np
import torch
from transformers import AutoTokenizer, SiglipTextModel

from haulsight.inference.models import MARK_DESCRIBER, HubWeights
from haulsight.vision.kinds import KINDS_FILE

PHRASES = {
    "truck": [
        *("semi truck with a trailer", "lorry", "box truck", "tanker truck", "dump truck"),
        *("flatbed truck", "container truck", "garbage truck", "articulated lorry from behind"),
        *("tow truck", "car transporter truck", "concrete mixer truck"),
    ],
    "van": ["delivery van", "white panel van", "cargo van from behind", "step van", "minibus"],
    "car": ["car", "suv", "pickup truck", "hatchback car", "minivan", "parked cars", "caravan"],
    "bus": ["bus", "coach bus", "school bus", "double-decker bus", "coach from behind"],
    "other": ["building", "road sign", "empty road", "tree", "wall", "motorcycle", "person"],
}
TEMPLATES = ("a photo of a {}.", "a blurry traffic camera photo of a {}.", "a {} on the road.")
TRAINED_LENGTH = 64


def main() -> None:
    source = MARK_DESCRIBER.source
    assert isinstance(source, HubWeights)
    tokenizer = AutoTokenizer.from_pretrained(source.repository, revision=source.revision)
    model = SiglipTextModel.from_pretrained(source.repository, revision=source.revision)
    kinds, rows = [], []
    for kind, phrases in PHRASES.items():
        for phrase in phrases:
            texts = [template.format(phrase) for template in TEMPLATES]
            tokens = tokenizer(
                texts, padding="max_length", max_length=TRAINED_LENGTH, return_tensors="pt"
            )
            with torch.inference_mode():
                mean = torch.nn.functional.normalize(model(tokens.input_ids).pooler_output).mean(0)
            kinds.append(kind)
            rows.append((mean / mean.norm()).numpy())
    np.savez(KINDS_FILE, kinds=kinds, directions=np.array(rows, np.float16))


if __name__ == "__main__":
    main()
