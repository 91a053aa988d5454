"""Measure the activation ranges with which the truck detector is quantised to INT8.

    python training/calibrate_int8.py PHOTO...

photos.txt lists the photos behind the committed ranges. Raise the model's version after a run.
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

from haulsight.inference import graphs
from haulsight.inference.folder import model_file
from haulsight.inference.models import INPUT, TRUCK_DETECTOR
from haulsight.media.images import read_image
from haulsight.media.pixels import resize
from haulsight.settings import Settings


def main(photos: list[Path]) -> None:
    proto = onnx.load(model_file(Settings().models, TRUCK_DETECTOR))
    convolutions = [node for node in proto.graph.node if node.op_type == "Conv"]
    # The first convolution stays in float: with three input channels INT8 is hardly faster.
    names = list(dict.fromkeys(node.input[0] for node in convolutions[1:]))
    proto.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = onnxruntime.InferenceSession(proto.SerializeToString())
    peaks = []
    for photo in photos:
        pixels = resize(read_image(photo), TRUCK_DETECTOR.sizes[0])
        peaks.append([tensor.max() for tensor in session.run(names, {INPUT: pixels[None]})])
    # Every one of these tensors follows a ReLU. The mean peak ignores a single photo's outlier.
    highs = np.mean(peaks, axis=0).tolist()
    ranges = {name: [0, round(high, 3)] for name, high in zip(names, highs, strict=True)}
    target = Path(graphs.__file__).with_name(f"{TRUCK_DETECTOR.name}.ranges.json")
    target.write_text(json.dumps(ranges) + "\n")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
