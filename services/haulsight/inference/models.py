"""The model table: where each network's weights come from, and the tensors it takes and gives."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Precision = Literal["fp32", "fp16", "int8"]

INPUT = "pixels"
OUTPUT = "output"
# What the recipes under training/ have made.
TRAINED = Path(__file__).with_name("trained")


@dataclass(frozen=True)
class HubWeights:
    """The tensors under `prefix` in a Hugging Face repository's `model.safetensors`."""

    repository: str
    revision: str
    prefix: str
    sha256: str  # of the file's JSON header followed by those tensors' bytes

    def __str__(self) -> str:
        return self.repository


@dataclass(frozen=True)
class PackagedGraph:
    """An ONNX file inside an installed Python package."""

    package: str
    path: str
    sha256: str

    def __str__(self) -> str:
        return f"{self.package}/{self.path}"


@dataclass(frozen=True)
class OwnGraph:
    """An ONNX file that ships with haulsight."""

    path: Path

    def __str__(self) -> str:
        return f"haulsight/{self.path.name}"


@dataclass(frozen=True)
class Model:
    """A network with one input, uint8 RGB of shape (batch, height, width, 3), and one output."""

    name: str
    version: int  # raised whenever the outputs change, which retires cached files and descriptors
    source: HubWeights | PackagedGraph | OwnGraph
    licence: str
    sizes: tuple[tuple[int, int], ...]  # every (height, width) sent: few, so that requests batch
    output_shape: tuple[int, ...]  # without the batch; -1 follows the input size
    max_batch: int  # what a GPU may join, across requests
    per_request: int = 1
    cpu_precision: Precision = "fp32"

    @property
    def tag(self) -> str:
        return f"{self.name}-{self.version}"

    @property
    def ranges_file(self) -> Path:
        return TRAINED / f"{self.name}.ranges.npz"

    def size_for(self, shape: Sequence[int], pixels: float) -> tuple[int, int]:
        """The input size nearest to a picture's shape and to a number of pixels."""

        def misfit(size: tuple[int, int]) -> float:
            distortion = math.log(size[1] / size[0] * shape[0] / shape[1])
            return abs(distortion) + abs(math.log(size[0] * size[1] / pixels))

        return min(self.sizes, key=misfit)


# The COCO classes kept, in the order of the detector's score columns.
VEHICLE_CLASSES = {"truck": 8, "car": 3, "bus": 6, "train": 7}

# Column 0 of the text reader is the CTC blank; column n is ALPHABET[n - 1].
ALPHABET = (
    "".join(map(chr, range(0x21, 0x7F)))
    + "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüý"
    + " "
)

TRUCK_DETECTOR = Model(
    name="truck_detector",
    version=1,
    source=HubWeights(
        repository="facebook/detr-resnet-50",
        revision="1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
        prefix="",
        sha256="482d68442b021f13f41078212788e6ce30b749973edb432e829c415f422f17a3",
    ),
    licence="Apache-2.0",
    sizes=((288, 512),),
    output_shape=(100, 4 + len(VEHICLE_CLASSES)),
    max_batch=16,
    cpu_precision="int8",
)

TEXT_DETECTOR = Model(
    name="text_detector",
    version=1,
    source=PackagedGraph(
        package="rapidocr",
        path="models/PP-OCRv6_det_small.onnx",
        sha256="090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
    ),
    licence="Apache-2.0",
    sizes=((160, 256), (384, 512), (288, 704), (192, 1024), (640, 960)),
    output_shape=(-1, -1),
    max_batch=16,
)

TEXT_READER = Model(
    name="text_reader",
    version=1,
    source=PackagedGraph(
        package="rapidocr",
        path="models/PP-OCRv6_rec_small.onnx",
        sha256="6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
    ),
    licence="Apache-2.0",
    sizes=((48, 160), (48, 320)),
    output_shape=(-1, 1 + len(ALPHABET)),
    max_batch=64,
    per_request=24,
)

MARK_FINDER = Model(
    name="mark_finder",
    version=1,
    source=OwnGraph(TRAINED / "mark_finder.onnx"),
    licence="Apache-2.0",
    sizes=((256, 576), (192, 768), (384, 768)),
    # For each cell: its box's reach left, up, right and down, its score, and its share of paint.
    output_shape=(-1, -1, 6),
    max_batch=32,
)

MARK_DESCRIBER = Model(
    name="mark_describer",
    version=1,
    source=HubWeights(
        repository="google/siglip2-base-patch16-224",
        revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
        prefix="vision_model.",
        sha256="c2bf2b2b525795b4b383f18ed50a649b80f87d5c71bd365d326cf425ab988e96",
    ),
    licence="Apache-2.0",
    sizes=((160, 160),),
    output_shape=(768,),
    max_batch=32,
    cpu_precision="int8",
)

MODELS = (TRUCK_DETECTOR, TEXT_DETECTOR, TEXT_READER, MARK_FINDER, MARK_DESCRIBER)
