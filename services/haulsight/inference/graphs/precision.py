"""Rewriting a float32 graph in FP16, for GPUs, or INT8, for CPUs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

# For each tensor to quantise, its lowest and highest value.
Ranges = Mapping[str, tuple[float, float]]

# Seven bits, because without VNNI x86 sums two 8-bit products into 16 bits and would saturate.
KERNEL_LIMIT = 63


def to_fp16(proto: onnx.ModelProto) -> None:
    """Compute in FP16. The input stays uint8 and the output float32."""
    graph = proto.graph
    # Resize takes its region and scales as float32 whatever the data's type.
    exempt = {name for node in graph.node if node.op_type == "Resize" for name in node.input[1:]}
    for node in reversed(graph.node):
        if node.op_type == "Identity" and node.output[0] in exempt:
            exempt.add(node.input[0])
    for tensor in graph.initializer:
        if tensor.data_type == TensorProto.FLOAT and tensor.name not in exempt:
            halved = numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(numpy_helper.from_array(halved, tensor.name))
    for node in graph.node:
        if node.op_type == "Cast" and node.attribute[0].i == TensorProto.FLOAT:
            node.attribute[0].i = TensorProto.FLOAT16
    last = graph.node[-1]
    last.CopyFrom(helper.make_node("Cast", last.input, last.output, to=TensorProto.FLOAT))


def to_int8(proto: onnx.ModelProto, ranges: Ranges) -> None:
    """Quantise each convolution whose input has a range, which makes it faster. Given no ranges,
    quantise only the linear layers' weights, which makes them a quarter of the size."""
    graph = proto.graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    nodes: list[onnx.NodeProto] = []
    rounded: dict[str, str] = {}

    def constant(name: str, values: NDArray[Any]) -> str:
        graph.initializer.append(numpy_helper.from_array(values, name))
        return name

    def emit(kind: str, *inputs: str, **attributes: Any) -> str:
        result = f"{kind}#{len(nodes)}"
        nodes.append(helper.make_node(kind, inputs, [result], result, **attributes))
        return result

    def round_activations(x: str) -> str:
        low, high = ranges[x]
        step = constant(f"{x}.step", np.array((high - low) / 255, np.float32))
        zero = constant(f"{x}.zero", np.array(round(-low * 255 / (high - low)), np.uint8))
        return emit("DequantizeLinear", emit("QuantizeLinear", x, step, zero), step, zero)

    def round_weights(name: str, axis: int, limit: int) -> str:
        values = numpy_helper.to_array(constants[name])
        others = tuple(other for other in range(values.ndim) if other != axis)
        steps = np.abs(values).max(others, keepdims=True).clip(1e-8) / limit
        whole = np.round(values / steps).astype(np.int8)
        constants[name].CopyFrom(numpy_helper.from_array(whole, name))
        step = constant(f"{name}.step", steps.ravel())
        zero = constant(f"{name}.zero", np.zeros(steps.size, np.int8))
        return emit("DequantizeLinear", name, step, zero, axis=axis)

    for node in graph.node:
        x = node.input[0]
        if node.op_type == "Conv" and x in ranges:
            rounded[x] = rounded.get(x) or round_activations(x)
            node.input[:2] = rounded[x], round_weights(node.input[1], 0, KERNEL_LIMIT)
        elif node.op_type == "MatMul" and node.input[1] in constants and not ranges:
            node.input[1] = round_weights(node.input[1], 1, 127)
        elif node.op_type == "Add" and node.input[1] in rounded:
            # A residual shortcut takes the rounded tensor too, so the sum fuses into its layer.
            node.input[1] = rounded[node.input[1]]
        nodes.append(node)
    graph.ClearField("node")
    graph.node.extend(nodes)
