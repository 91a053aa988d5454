"""Triton's model configurations, derived from the model table.

Triton batches only requests of equal shape, and a queue of mixed shapes hardly batches at all. So
each input size of a network is a Triton model of its own, with its own queue.
"""

from collections.abc import Iterator
from pathlib import Path

from haulsight.inference.models import INPUT, MODELS, OUTPUT, Model

GPU_FILE, CPU_FILE = "model.onnx", "cpu.onnx"

_TEMPLATE = """\
# Written by `haulsight models configs` from the model table.
name: "{name}"
input {{ name: "{input}" data_type: TYPE_UINT8 dims: {input_shape} }}
output {{ name: "{output}" data_type: TYPE_FP32 dims: {output_shape} }}
"""

_GPU = """\
backend: "onnxruntime"
default_model_filename: "{file}"
max_batch_size: {max_batch}
instance_group {{ kind: KIND_GPU count: 2 }}
dynamic_batching {{ max_queue_delay_microseconds: 1000 }}
# An exhaustive search would stall the first request of every new batch size.
parameters {{ key: "cudnn_conv_algo_search" value {{ string_value: "1" }} }}
"""

_CPU = """\
backend: "openvino"
default_model_filename: "{file}"
# This backend takes only full batches, so the number of pictures is one of the dims.
max_batch_size: 0
instance_group {{ kind: KIND_CPU count: 2 }}
parameters {{ key: "NUM_STREAMS" value {{ string_value: "2" }} }}
"""

_WARM_UP = """\
model_warmup {{
  name: "batch of {batch}"
  batch_size: {batch}
  inputs {{
    key: "{input}"
    value {{ data_type: TYPE_UINT8 dims: {shape} zero_data: true }}
  }}
}}
"""


def triton_name(model: Model, size: tuple[int, ...]) -> str:
    return model.name if len(model.sizes) == 1 else f"{model.name}_{size[0]}x{size[1]}"


def configs() -> Iterator[tuple[Path, str]]:
    """Each file's place in a repository, and its text."""
    for model in MODELS:
        for size in model.sizes:
            folder = Path(triton_name(model, size))
            yield folder / "config.pbtxt", _gpu_config(model, size)
            yield folder / "configs/cpu.pbtxt", _cpu_config(model, size)


def _gpu_config(model: Model, size: tuple[int, int]) -> str:
    text = _tensors(model, size) + _GPU.format(file=GPU_FILE, max_batch=model.max_batch)
    return text + _warm_up(1, *size) + _warm_up(model.max_batch, *size)


def _cpu_config(model: Model, size: tuple[int, int]) -> str:
    pictures = 1 if model.per_request == 1 else -1
    return _tensors(model, size, pictures) + _CPU.format(file=CPU_FILE) + _warm_up(1, 1, *size)


def _tensors(model: Model, size: tuple[int, int], *pictures: int) -> str:
    return _TEMPLATE.format(
        name=triton_name(model, size),
        input=INPUT,
        input_shape=[*pictures, *size, 3],
        output=OUTPUT,
        output_shape=[*pictures, *model.output_shape],
    )


def _warm_up(batch: int, *shape: int) -> str:
    return _WARM_UP.format(input=INPUT, batch=batch, shape=[*shape, 3])
