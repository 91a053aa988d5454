"""DETR with a ResNet-50 backbone (Carion et al., 2020), reduced to the vehicle classes."""

import numpy as np
import onnx
from numpy.typing import NDArray

from haulsight.inference.graphs.builder import Graph, floats, ints
from haulsight.inference.models import VEHICLE_CLASSES, Model
from haulsight.inference.weights import Tensors

BACKBONE = "model.backbone.conv_encoder.model"
BLOCKS_PER_STAGE = (3, 4, 6, 3)
STRIDE = 32
WIDTH = 256
HEADS = 8
LAYERS = 6


def build(model: Model, weights: Tensors) -> onnx.ModelProto:
    """Each output row is a box (centre and size, as shares of the frame) and its class scores."""
    graph = Graph(model, weights)
    features = _backbone(graph)
    projection = weights["model.input_projection.weight"], weights["model.input_projection.bias"]
    memory = graph.tokens(graph.op("Conv", features, *projection), WIDTH)
    height, width = model.sizes[0]
    places = _sine_positions(height // STRIDE, width // STRIDE)
    for index in range(LAYERS):
        layer = f"model.encoder.layers.{index}"
        placed = graph.op("Add", memory, places)
        memory = _attend(graph, memory, placed, placed, memory, f"{layer}.self_attn")
        memory = _feed_forward(graph, memory, layer)

    slots = weights["model.query_position_embeddings.weight"]
    x, keys = graph.per_picture(np.zeros_like(slots)), graph.op("Add", memory, places)
    for index in range(LAYERS):
        layer = f"model.decoder.layers.{index}"
        placed = graph.op("Add", x, slots)
        x = _attend(graph, x, placed, placed, x, f"{layer}.self_attn")
        x = _attend(graph, x, graph.op("Add", x, slots), keys, memory, f"{layer}.encoder_attn")
        x = _feed_forward(graph, x, layer)
    x = graph.layer_norm(x, "model.decoder.layernorm")

    scores = graph.op("Softmax", graph.linear(x, "class_labels_classifier"), axis=-1)
    scores = graph.op("Gather", scores, ints(*VEHICLE_CLASSES.values()), axis=2)
    for index in range(3):
        x = graph.linear(x, f"bbox_predictor.layers.{index}")
        x = graph.op("Relu" if index < 2 else "Sigmoid", x)
    return graph.finish(graph.op("Concat", x, scores, axis=2))


def _backbone(graph: Graph) -> str:
    x = graph.normalised_pixels((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
    x = graph.op("Relu", _convolve(graph, x, f"{BACKBONE}.conv1", f"{BACKBONE}.bn1", 2))
    x = graph.op("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for stage, blocks in enumerate(BLOCKS_PER_STAGE, 1):
        for index in range(blocks):
            block = f"{BACKBONE}.layer{stage}.{index}"
            stride = 2 if stage > 1 and index == 0 else 1
            y = graph.op("Relu", _convolve(graph, x, f"{block}.conv1", f"{block}.bn1"))
            y = graph.op("Relu", _convolve(graph, y, f"{block}.conv2", f"{block}.bn2", stride))
            y = _convolve(graph, y, f"{block}.conv3", f"{block}.bn3")
            if index == 0:
                x = _convolve(graph, x, f"{block}.downsample.0", f"{block}.downsample.1", stride)
            x = graph.op("Relu", graph.op("Add", y, x))
    return x


def _convolve(graph: Graph, x: str, convolution: str, norm: str, stride: int = 1) -> str:
    """A convolution with its frozen batch norm folded in."""
    weights = graph.weights
    gain = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + 1e-5)
    kernel = weights[f"{convolution}.weight"] * gain[:, None, None, None]
    bias = weights[f"{norm}.bias"] - weights[f"{norm}.running_mean"] * gain
    return graph.op("Conv", x, kernel, bias, strides=[stride] * 2, pads=[kernel.shape[2] // 2] * 4)


def _attend(graph: Graph, x: str, queries: str, keys: str, values: str, layer: str) -> str:
    update = graph.attention(queries, keys, values, layer, HEADS)
    return graph.layer_norm(graph.op("Add", x, update), f"{layer}_layer_norm")


def _feed_forward(graph: Graph, x: str, layer: str) -> str:
    update = graph.linear(graph.op("Relu", graph.linear(x, f"{layer}.fc1")), f"{layer}.fc2")
    return graph.layer_norm(graph.op("Add", x, update), f"{layer}.final_layer_norm")


def _sine_positions(rows: int, columns: int) -> NDArray[np.float32]:
    periods = 10_000 ** (np.arange(0, WIDTH // 2, 2) / (WIDTH // 2))
    places = (np.mgrid[:rows, :columns].reshape(2, -1).T + 1) / (rows, columns) * 2 * np.pi
    angles = places[..., None] / periods
    return floats(np.stack([np.sin(angles), np.cos(angles)], -1).reshape(rows * columns, WIDTH))
