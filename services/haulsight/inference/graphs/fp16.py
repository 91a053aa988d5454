"""Rewriting a float32 graph in FP16, for GPUs."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from haulsight.inference.models import OUTPUT


def to_fp16(proto: onnx.ModelProto) -> None:
    """Compute in FP16. The input stays uint8 and the output float32."""
    graph = proto.graph
    # Resize takes its region and scales as float32 whatever the data's type.
    exempt = {name for node in graph.node if node.op_type == "Resize" for name in node.input[1:]}
    for node in reversed(graph.node):
        if node.op_type == "Identity" and node.output[0] in exempt:
            exempt.add(node.input[0])
    inline = [
        (node.output[0], node.attribute[0].t) for node in graph.node if node.op_type == "Constant"
    ]
    for name, tensor in [*inline, *((tensor.name, tensor) for tensor in graph.initializer)]:
        if tensor.data_type == TensorProto.FLOAT and name not in exempt:
            halved = numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(numpy_helper.from_array(halved, tensor.name))
    for node in graph.node:
        if node.op_type == "Cast" and node.attribute[0].i == TensorProto.FLOAT:
            node.attribute[0].i = TensorProto.FLOAT16
    graph.node[-1].output[0] = result = f"{OUTPUT} in FP16"
    graph.node.append(helper.make_node("Cast", [result], [OUTPUT], to=TensorProto.FLOAT))
