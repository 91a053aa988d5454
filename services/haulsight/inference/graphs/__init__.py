"""Turning each model's source into the ONNX graph that every runner executes."""

import json
from importlib.resources import files
from pathlib import Path

import onnx

from haulsight.inference import models
from haulsight.inference.graphs import detr, ppocr, siglip
from haulsight.inference.graphs.precision import to_fp16, to_int8
from haulsight.inference.weights import hub_tensors, packaged_graph

_FROM_TENSORS = {models.TRUCK_DETECTOR: detr.build, models.MARK_DESCRIBER: siglip.build}
_FROM_GRAPH = {models.TEXT_DETECTOR: ppocr.build_detector, models.TEXT_READER: ppocr.build_reader}


def build_graph(model: models.Model) -> onnx.ModelProto:
    if isinstance(model.source, models.HubWeights):
        return _FROM_TENSORS[model](model, hub_tensors(model.source))
    return _FROM_GRAPH[model](model, packaged_graph(model.source))


def convert_graph(model: models.Model, fp32: Path, precision: models.Precision) -> onnx.ModelProto:
    proto = onnx.load(fp32)
    if precision == "fp16":
        to_fp16(proto)
    else:
        ranges = files(__name__) / f"{model.name}.ranges.json"
        to_int8(proto, json.loads(ranges.read_bytes()) if ranges.is_file() else {})
    return proto
