"""PP-OCRv6's two graphs, given the input and output that the model table promises."""

from collections.abc import Callable, Sequence
from typing import Any

import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

from haulsight.inference.graphs.builder import Graph
from haulsight.inference.models import ALPHABET, Model


def build_detector(model: Model, content: bytes) -> onnx.ModelProto:
    """The output is each pixel's probability of lying in the core of a text line."""
    source = onnx.load_from_string(content)
    # Trained with ImageNet's statistics laid on BGR. Plain 0.5s, as some ports use, lose lines.
    graph = _wrap(model, source, (0.406, 0.456, 0.485), (0.225, 0.224, 0.229))
    return graph.finish(graph.op("Squeeze", source.graph.output[0].name, axes=[1]))


def build_reader(model: Model, content: bytes) -> onnx.ModelProto:
    """The output is a CTC lattice over the Latin alphabet.

    Dropping the other 18,000 characters makes the last layer and its output a hundred times
    smaller, and stops smudges from reading as Chinese.
    """
    source = onnx.load_from_string(content)
    listed = next(entry.value for entry in source.metadata_props if entry.key == "character")
    characters = ["", *listed.splitlines(), " "]
    columns = [0, *map(characters.index, ALPHABET)]
    for tensor in source.graph.initializer:
        if tensor.dims and tensor.dims[-1] == len(characters):
            _rewrite(tensor, lambda values: values[..., columns])
    return _wrap(model, source, [0.5] * 3, [0.5] * 3).finish(source.graph.output[0].name)


def _wrap(
    model: Model, source: onnx.ModelProto, mean: Sequence[float], deviation: Sequence[float]
) -> Graph:
    graph = Graph(model, {}, source.opset_import[0].version)
    first = source.graph.node[0]
    # The networks learned on BGR: reversing the first kernel's channels lets them take RGB.
    kernel = next(tensor for tensor in source.graph.initializer if tensor.name == first.input[1])
    _rewrite(kernel, lambda values: values[:, ::-1])
    first.input[0] = graph.normalised_pixels(mean, deviation)
    graph.proto.graph.node.extend(source.graph.node)
    graph.proto.graph.initializer.extend(source.graph.initializer)
    return graph


def _rewrite(tensor: onnx.TensorProto, change: Callable[[NDArray[Any]], NDArray[Any]]) -> None:
    tensor.CopyFrom(numpy_helper.from_array(change(numpy_helper.to_array(tensor)), tensor.name))
