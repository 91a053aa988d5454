"""Turning each model's source into the ONNX graph that every runner executes."""

from pathlib import Path

import numpy as np
import onnx

from haulsight.inference import models
from haulsight.inference.graphs import detr, ppocr, siglip
from haulsight.inference.graphs.fp16 import to_fp16
from haulsight.inference.graphs.int8 import to_int8
from haulsight.inference.weights import hub_tensors, packaged_graph

_FROM_TENSORS = {models.TRUCK_DETECTOR: detr.build, models.MARK_DESCRIBER: siglip.build}
_FROM_GRAPH = {models.TEXT_DETECTOR: ppocr.build_detector, models.TEXT_READER: ppocr.build_reader}


def build_graph(model: models.Model) -> onnx.ModelProto:
    if isinstance(model.source, models.HubWeights):
        return _FROM_TENSORS[model](model, hub_tensors(model.source))
    if isinstance(model.source, models.PackagedGraph):
        return _FROM_GRAPH[model](model, packaged_graph(model.source))
    return onnx.load(model.source.path)


def convert_graph(model: models.Model, fp32: Path, precision: models.Precision) -> onnx.ModelProto:
    proto = onnx.load(fp32)
    if precision == "fp16":
        to_fp16(proto)
    else:
        with np.load(model.ranges_file) as ranges:
            to_int8(proto, dict(ranges))
        # With every shape known, OpenVINO starts in half the time and runs faster.
        for tensor in (*proto.graph.input, *proto.graph.output):
            tensor.type.tensor_type.shape.dim[0].dim_value = model.per_request
    return proto
