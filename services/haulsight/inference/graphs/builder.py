"""Writing ONNX graphs layer by layer, so that hub weights become a network without PyTorch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper

from haulsight.inference.models import INPUT, OUTPUT, Model
from haulsight.inference.weights import Tensors

# A tensor's name, or a constant to add to the graph.
Operand = str | NDArray[Any]

IR_VERSION = 10


def floats(values: ArrayLike) -> NDArray[np.float32]:
    return np.asarray(values, np.float32)


def ints(*values: int) -> NDArray[np.int64]:
    return np.array(values, np.int64)


class Graph:
    """Each method appends nodes and returns the name of their result."""

    def __init__(self, model: Model, weights: Tensors, opset: int = 20) -> None:
        self.weights = weights
        sides = [set(side) for side in zip(*model.sizes, strict=True)]
        height, width = (side.pop() if len(side) == 1 else None for side in sides)
        output_shape = [None if size < 0 else size for size in model.output_shape]
        graph = helper.make_graph(
            nodes=[],
            name=model.name,
            inputs=[
                helper.make_tensor_value_info(INPUT, TensorProto.UINT8, ["n", height, width, 3])
            ],
            outputs=[
                helper.make_tensor_value_info(OUTPUT, TensorProto.FLOAT, ["n", *output_shape])
            ],
        )
        self.proto = helper.make_model(
            graph, ir_version=IR_VERSION, opset_imports=[helper.make_opsetid("", opset)]
        )

    def op(self, kind: str, *operands: Operand, **attributes: Any) -> str:
        graph = self.proto.graph
        name = f"{kind}@{len(graph.node)}"
        inputs = [x if isinstance(x, str) else f"{name}.{i}" for i, x in enumerate(operands)]
        for label, operand in zip(inputs, operands, strict=True):
            if not isinstance(operand, str):
                graph.initializer.append(numpy_helper.from_array(operand, label))
        graph.node.append(helper.make_node(kind, inputs, [name], name, **attributes))
        return name

    def normalised_pixels(self, mean: Sequence[float], deviation: Sequence[float]) -> str:
        """The uint8 input as a channels-first float tensor."""
        x = self.op("Cast", INPUT, to=TensorProto.FLOAT)
        x = self.op("Transpose", x, perm=[0, 3, 1, 2])
        x = self.op("Sub", x, 255 * floats(mean).reshape(1, 3, 1, 1))
        return self.op("Mul", x, 1 / (255 * floats(deviation).reshape(1, 3, 1, 1)))

    def tokens(self, feature_map: str, channels: int) -> str:
        flat = self.op("Reshape", feature_map, ints(0, channels, -1))
        return self.op("Transpose", flat, perm=[0, 2, 1])

    def per_picture(self, rows: NDArray[np.float32]) -> str:
        """Repeat a constant matrix for each picture of the batch."""
        shape = self.op("Concat", self.op("Shape", INPUT, end=1), ints(1, 1), axis=0)
        return self.op("Expand", rows[None], shape)

    def linear(self, x: str, layer: str, scale: float = 1) -> str:
        product = self.op("MatMul", x, self.weights[f"{layer}.weight"].T * scale)
        return self.op("Add", product, self.weights[f"{layer}.bias"] * scale)

    def layer_norm(self, x: str, layer: str, epsilon: float = 1e-5) -> str:
        gain, bias = self.weights[f"{layer}.weight"], self.weights[f"{layer}.bias"]
        return self.op("LayerNormalization", x, gain, bias, epsilon=epsilon)

    def attention(self, queries: str, keys: str, values: str, layer: str, heads: int) -> str:
        width = len(self.weights[f"{layer}.out_proj.bias"])
        depth = width // heads

        def split(x: str, projection: str, order: list[int], scale: float = 1) -> str:
            x = self.linear(x, f"{layer}.{projection}", scale)
            return self.op("Transpose", self.op("Reshape", x, ints(0, 0, heads, depth)), perm=order)

        affinity = self.op(
            "MatMul",
            split(queries, "q_proj", [0, 2, 1, 3], depth**-0.5),
            split(keys, "k_proj", [0, 2, 3, 1]),
        )
        shares = self.op("Softmax", affinity, axis=-1)
        x = self.op("MatMul", shares, split(values, "v_proj", [0, 2, 1, 3]))
        x = self.op("Reshape", self.op("Transpose", x, perm=[0, 2, 1, 3]), ints(0, 0, width))
        return self.linear(x, f"{layer}.out_proj")

    def finish(self, result: str) -> onnx.ModelProto:
        self.proto.graph.node.append(helper.make_node("Identity", [result], [OUTPUT], OUTPUT))
        return self.proto
