"""A Triton backend that runs a config's ONNX file with the openvino wheel.

Like the native backend, it refuses a config whose tensors do not fit the graph.
"""

import json
import sys
from pathlib import Path
from typing import Any

import triton_python_backend_utils as triton

sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
import openvino  # noqa: E402  (after the line that keeps it from reporting usage)

TYPES = {"TYPE_UINT8": openvino.Type.u8, "TYPE_FP32": openvino.Type.f32}


def check_tensor(declared: dict[str, Any], actual: Any) -> None:
    fits = actual.partial_shape.compatible(openvino.PartialShape(declared["dims"]))
    same = declared["name"] in actual.names and TYPES[declared["data_type"]] == actual.element_type
    if not fits or not same:
        raise ValueError(f"The config says {declared}, but the graph has {actual}")


class TritonPythonModel:
    def initialize(self, arguments: dict[str, str]) -> None:
        config = json.loads(arguments["model_config"])
        (declared_input,), (declared_output,) = config["input"], config["output"]
        settings = {key: value["string_value"] for key, value in config["parameters"].items()}
        folder = Path(arguments["model_repository"], arguments["model_version"])
        compiled = openvino.Core().compile_model(
            folder / config["default_model_filename"], "CPU", settings
        )
        check_tensor(declared_input, compiled.input())
        check_tensor(declared_output, compiled.output())
        self.request = compiled.create_infer_request()
        self.input, self.output = declared_input["name"], declared_output["name"]

    def execute(self, requests: list[Any]) -> list[Any]:
        return list(map(self._answer, requests))

    def _answer(self, asked: Any) -> Any:
        # As the native backend does it, so that the work runs on one of the pinned streams.
        self.request.start_async(triton.get_input_tensor_by_name(asked, self.input).as_numpy())
        self.request.wait()
        output = self.request.get_output_tensor().data.copy()
        return triton.InferenceResponse([triton.Tensor(self.output, output)])
