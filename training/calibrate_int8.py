"""Measure the activation ranges with which the two large networks are quantised to INT8.

python -m training.calibrate_int8 WORK

Raise each model's version after a run.
"""

from collections.abc import Sequence

import numpy as np
import onnx
import onnxruntime

from haulsight.inference.folder import model_file
from haulsight.inference.models import INPUT, MARK_DESCRIBER, TRUCK_DETECTOR, Model
from haulsight.media.images import read_image
from haulsight.media.pixels import Pixels, resize
from haulsight.settings import Settings
from training.marks.materials import load_materials, materials_parser
from training.marks.painting import Painter
from training.photos import listed_photos

# A few layers have channels this far above the rest. They stay in float.
OUTLIER = 25
# So do the first layers of the DETR decoder, whose input is the same for every picture.
CONSTANT = 0.01


def calibrate(model: Model, pictures: Sequence[Pixels]) -> None:
    proto = onnx.load(model_file(Settings().models, model))
    constants = {tensor.name for tensor in proto.graph.initializer}
    convolutions, linear = (
        [
            node.input[0]
            for node in proto.graph.node
            if node.op_type == kind and node.input[1] in constants
        ]
        for kind in ("Conv", "MatMul")
    )
    # With three input channels INT8 is hardly faster, and the last layers are cheap and touchy.
    names = list(dict.fromkeys(convolutions[1:] + linear[:-6]))
    proto.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = onnxruntime.InferenceSession(proto.SerializeToString())
    seen: dict[str, list[object]] = {name: [] for name in names}
    for picture in pictures:
        tensors = session.run(names, {INPUT: resize(picture, model.sizes[0])[None]})
        for name, tensor in zip(names, tensors, strict=True):
            rows = tensor.reshape(-1, 1) if name in convolutions else tensor[0]
            seen[name].append((rows.min(0), rows.mean(0), rows.max(0)))
    ranges = {}
    for name, each in seen.items():
        low, mean, high = np.array(each).swapaxes(0, 1)
        # For a whole feature map the mean peak is enough, and ignores one photo's outlier.
        top = high.mean(0) if name in convolutions else high.max(0)
        spans = top - low.min(0)
        if CONSTANT < spans.max() < OUTLIER * np.median(spans):
            ranges[name] = np.array([low.min(0), mean.mean(0), top], np.float16)
    np.savez_compressed(model.ranges_file, allow_pickle=False, **ranges)


def main() -> None:
    work = materials_parser(__doc__).parse_args().work
    photos = listed_photos(work / "photos")
    frames = [read_image(photo.path) for photo in photos if photo.marks == "unsure"]
    calibrate(TRUCK_DETECTOR, frames)
    materials = load_materials(work)
    painter = Painter(materials, (192, 288), seed=0)
    scenes = [painter.scene() for _ in range(70)]
    marks = [box.crop(scene.pixels) for scene in scenes for box in scene.boxes[:1]]
    trucks = [box.crop(photo) for photo, box in materials.trucks[::6]]
    calibrate(MARK_DESCRIBER, marks + trucks)


if __name__ == "__main__":
    main()
