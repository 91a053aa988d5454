"""SigLIP 2's vision tower (Tschannen et al., 2025), at the model table's input size."""

import cv2
import numpy as np
import onnx

from haulsight.inference.graphs.builder import Graph, floats, ints
from haulsight.inference.models import Model
from haulsight.inference.weights import Tensors

PATCH = 16
TRAINED_GRID = 14
WIDTH = 768
HEADS = 12
LAYERS = 12
EPSILON = 1e-6


def build(model: Model, weights: Tensors) -> onnx.ModelProto:
    """Each output row is a picture's descriptor, not yet of unit length."""
    graph = Graph(model, weights | _split_head_projections(weights))
    x = graph.op(
        "Conv",
        graph.normalised_pixels([0.5] * 3, [0.5] * 3),
        weights["embeddings.patch_embedding.weight"],
        weights["embeddings.patch_embedding.bias"],
        strides=[PATCH] * 2,
    )
    height, width = model.sizes[0]
    trained = weights["embeddings.position_embedding.weight"].T.reshape(WIDTH, TRAINED_GRID, -1)
    grid = width // PATCH, height // PATCH
    places = [cv2.resize(plane, grid, interpolation=cv2.INTER_CUBIC).ravel() for plane in trained]
    x = graph.op("Add", graph.tokens(x, WIDTH), floats(places).T)
    for index in range(LAYERS):
        layer = f"encoder.layers.{index}"
        y = graph.layer_norm(x, f"{layer}.layer_norm1", EPSILON)
        x = graph.op("Add", x, graph.attention(y, y, y, f"{layer}.self_attn", HEADS))
        x = _feed_forward(graph, x, f"{layer}.layer_norm2", f"{layer}.mlp")
    x = graph.layer_norm(x, "post_layernorm", EPSILON)
    x = graph.attention(graph.per_picture(weights["head.probe"][0]), x, x, "head.attention", HEADS)
    x = _feed_forward(graph, x, "head.layernorm", "head.mlp")
    return graph.finish(graph.op("Reshape", x, ints(0, WIDTH)))


def _feed_forward(graph: Graph, x: str, norm: str, layer: str) -> str:
    y = graph.linear(graph.layer_norm(x, norm, EPSILON), f"{layer}.fc1")
    return graph.op("Add", x, graph.linear(graph.op("Gelu", y, approximate="tanh"), f"{layer}.fc2"))


def _split_head_projections(weights: Tensors) -> Tensors:
    """The pooling head stores its query, key and value projections as one tensor."""
    return {
        f"head.attention.{role}_proj.{kind}": part
        for kind in ("weight", "bias")
        for role, part in zip(
            "qkv", np.split(weights[f"head.attention.in_proj_{kind}"], 3), strict=True
        )
    }
