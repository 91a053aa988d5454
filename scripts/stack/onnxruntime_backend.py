"""A Triton backend that runs a config's ONNX file with the onnxruntime wheel.

Like the native backend, it refuses a config whose tensors do not fit the graph.
"""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import triton_python_backend_utils as triton

TYPES = {"TYPE_UINT8": "tensor(uint8)", "TYPE_FP32": "tensor(float)"}


def check_tensor(declared: dict[str, Any], actual: Any) -> None:
    batch, *sides = actual.shape
    fits = len(sides) == len(declared["dims"]) and all(
        not isinstance(side, int) or side == dim
        for side, dim in zip(sides, declared["dims"], strict=True)
    )
    same = (declared["name"], TYPES[declared["data_type"]]) == (actual.name, actual.type)
    if isinstance(batch, int) or not fits or not same:
        raise ValueError(f"The config says {declared}, but the graph has {actual}")


class TritonPythonModel:
    def initialize(self, arguments: dict[str, str]) -> None:
        config = json.loads(arguments["model_config"])
        (declared_input,), (declared_output,) = config["input"], config["output"]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = max(1, (os.cpu_count() or 1) // 2)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        folder = Path(arguments["model_repository"], arguments["model_version"])
        self.session = onnxruntime.InferenceSession(
            folder / config["default_model_filename"], options
        )
        check_tensor(declared_input, self.session.get_inputs()[0])
        check_tensor(declared_output, self.session.get_outputs()[0])
        self.input, self.output = declared_input["name"], declared_output["name"]

    def execute(self, requests: list[Any]) -> list[Any]:
        parts = [triton.get_input_tensor_by_name(each, self.input).as_numpy() for each in requests]
        (whole,) = self.session.run(None, {self.input: np.concatenate(parts)})
        ends = np.cumsum([len(part) for part in parts])[:-1]
        return [
            triton.InferenceResponse([triton.Tensor(self.output, part.copy())])
            for part in np.split(whole, ends)
        ]
