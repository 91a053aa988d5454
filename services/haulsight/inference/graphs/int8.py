"""Rewriting a float32 graph in INT8, for CPUs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from haulsight.inference.graphs.builder import ints
from haulsight.inference.runner import Floats

# For each tensor to quantise: the low, mean and high of each channel, or of all as one column.
Ranges = Mapping[str, Floats]

# Seven bits, because without VNNI x86 sums two 8-bit products into 16 bits and would saturate.
KERNEL_LIMIT = 63
# A channel's step follows its range to this power. The rest of the spread between channels is
# left to the activations, so that it does not all land on the weights (SmoothQuant, Xiao et al.).
SMOOTHING = 0.7


def to_int8(proto: onnx.ModelProto, ranges: Ranges) -> None:
    """Quantise each convolution and linear layer whose input has a range."""
    rewriter = _Rewriter(proto.graph)
    biasing = {node.input[0]: node for node in proto.graph.node if node.op_type == "Add"}
    folded = set()
    for node in proto.graph.node:
        x = node.input[0]
        if x in folded:
            continue
        if node.op_type == "MatMul" and x in ranges:
            rewriter.linear(node, biasing[node.output[0]], ranges[x])
            folded.add(node.output[0])
            continue
        if node.op_type == "Conv" and x in ranges:
            rewriter.convolution(node, float(ranges[x][2, 0]))
        elif node.op_type == "Add" and node.input[1] in rewriter.shortcuts:
            # A residual shortcut takes the rounded tensor too, so the sum fuses into its layer.
            node.input[1] = rewriter.shortcuts[node.input[1]]
        rewriter.nodes.append(node)
    proto.graph.ClearField("node")
    proto.graph.node.extend(rewriter.nodes)


class _Rewriter:
    def __init__(self, graph: onnx.GraphProto) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.shortcuts: dict[str, str] = {}
        self._graph = graph
        self._constants = {tensor.name: tensor for tensor in graph.initializer}
        self._scaled: dict[str, str] = {}

    def convolution(self, node: onnx.NodeProto, high: float) -> None:
        """Its input follows a ReLU, so the range starts at zero."""
        x, kernel = node.input[:2]
        if x not in self.shortcuts:
            self.shortcuts[x] = self._rounded(x, high / 255)
        node.input[:2] = self.shortcuts[x], self._weights(kernel, self._values(kernel))[0]

    def linear(self, node: onnx.NodeProto, addition: onnx.NodeProto, ranges: Floats) -> None:
        """Each input channel gets a step and an offset, which the weights and bias then undo.

        The layer becomes a 1x1 convolution, which with only AVX2 is twice as fast as a product.
        """
        (x, name), (low, mean, high) = node.input, ranges.astype(np.float32)
        # A channel that was quiet in calibration may not stay so.
        spans = np.maximum(high - low, np.median(high - low))
        steps = spans**SMOOTHING * (spans ** (1 - SMOOTHING)).max() / 255
        # After an activation function the spare levels go above. Zero is always a level.
        below = 0.5 * (low.min() < -0.2) * (255 * steps - (high - low))
        zeros = np.ceil((below - low) / steps).astype(np.float32)
        if x not in self._scaled:
            scaled = self._emit("Mul", x, self._constant(1 / steps))
            rows = self._reshaped(self._emit("Add", scaled, self._constant(zeros)), 1, -1, len(low))
            # Rounded before it is turned, or OpenVINO makes a float product of it again.
            self._scaled[x] = self._emit("Transpose", self._rounded(rows, 1), perm=[0, 3, 1, 2])
        weights, bias = self._values(name).T, addition.input[1]
        kernel, rounded = self._weights(name, (weights * steps)[..., None, None])
        offset = weights @ mean - rounded[..., 0, 0] @ (mean / steps + zeros)
        self._set(bias, self._values(bias) + offset)
        y = self._emit("Conv", self._scaled[x], kernel, bias)
        self._reshaped(self._emit("Transpose", y, perm=[0, 2, 3, 1]), -1, len(weights))
        self.nodes[-1].output[:] = addition.output

    def _reshaped(self, x: str, *sides: int) -> str:
        return self._emit("Reshape", x, self._constant(ints(0, *sides)))

    def _rounded(self, x: str, step: float) -> str:
        grid = self._constant(np.array(step, np.float32)), self._constant(np.array(0, np.uint8))
        return self._emit("DequantizeLinear", self._emit("QuantizeLinear", x, *grid), *grid)

    def _weights(self, name: str, values: Floats) -> tuple[str, Floats]:
        steps = np.abs(values).max((1, 2, 3), keepdims=True).clip(1e-8) / KERNEL_LIMIT
        whole = np.round(values / steps).astype(np.int8)
        self._set(name, whole)
        grid = self._constant(steps.ravel()), self._constant(np.zeros(steps.size, np.int8))
        return self._emit("DequantizeLinear", name, *grid, axis=0), whole * steps

    def _values(self, name: str) -> Floats:
        return numpy_helper.to_array(self._constants[name])

    def _set(self, name: str, values: NDArray[Any]) -> None:
        self._constants[name].CopyFrom(numpy_helper.from_array(values, name))

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"constant#{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(values, name))
        return name

    def _emit(self, kind: str, *inputs: str, **attributes: Any) -> str:
        result = f"{kind}#{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [result], result, **attributes))
        return result
