"""PP-OCRv6's two graphs, given the input and output that the model table promises."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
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
    logits = _at_quarter_size(graph)
    heat = graph.op("DepthToSpace", graph.op("Sigmoid", logits), blocksize=4)
    return graph.finish(graph.op("Squeeze", heat, axes=[1]))


def _at_quarter_size(graph: Graph) -> str:
    """Replace the head's two doubling layers by 1x1 convolutions that give a cell's 16 pixels as
    channels. The result is the same, and the network a fifth faster."""
    proto = graph.proto.graph
    start = next(at for at, node in enumerate(proto.node) if node.op_type == "ConvTranspose")
    features, used = proto.node[start].input[0], [node.input[-1] for node in proto.node[start:]]
    constants = {each.name: each for each in proto.initializer if each.name in used}
    first, first_bias, second, second_bias = (
        numpy_helper.to_array(constants[name]) for name in used if name in constants
    )
    del proto.node[start:]
    for tensor in constants.values():
        proto.initializer.remove(tensor)
    # y and x pick a quarter of the cell, and v and u a pixel in that quarter.
    spread = np.einsum("icyx->yxci", first).reshape(-1, len(first), 1, 1)
    hidden = graph.op("Relu", graph.op("Conv", features, spread, np.tile(first_bias.ravel(), 4)))
    same = np.eye(2, dtype=np.float32)
    gather = np.einsum("cvu,yY,xX->yvxuYXc", second[:, 0], same, same).reshape(16, -1, 1, 1)
    return graph.op("Conv", hidden, gather, np.tile(second_bias.ravel(), 16))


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
