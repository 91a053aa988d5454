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
backend: "onnxruntime"
default_model_filename: "{file}"
max_batch_size: {max_batch}
input {{ name: "{input}" data_type: TYPE_UINT8 dims: [{height}, {width}, 3] }}
output {{ name: "{output}" data_type: TYPE_FP32 dims: {output_shape} }}
instance_group {{ kind: {kind} count: 2 }}
{tuning}
"""

# A GPU earns back a short wait for a fuller batch.
_GPU_TUNING = """\
dynamic_batching { max_queue_delay_microseconds: 1000 }
# An exhaustive search would stall the first request of every new batch size.
parameters { key: "cudnn_conv_algo_search" value { string_value: "1" } }"""

# A CPU gains nothing from batches, so each instance takes a request of its own.
_CPU_TUNING = """\
parameters { key: "session.intra_op.allow_spinning" value { string_value: "0" } }"""

_WARM_UP = """\
model_warmup {{
  name: "batch of {batch}"
  batch_size: {batch}
  inputs {{
    key: "{input}"
    value {{ data_type: TYPE_UINT8 dims: [{height}, {width}, 3] zero_data: true }}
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
            yield folder / "config.pbtxt", _config(model, size, gpu=True)
            yield folder / "configs/cpu.pbtxt", _config(model, size, gpu=False)


def _config(model: Model, size: tuple[int, int], gpu: bool) -> str:
    tensor = {"input": INPUT, "height": size[0], "width": size[1]}
    text = _TEMPLATE.format(
        **tensor,
        name=triton_name(model, size),
        file=GPU_FILE if gpu else CPU_FILE,
        max_batch=model.max_batch,
        output=OUTPUT,
        output_shape=list(model.output_shape),
        kind="KIND_GPU" if gpu else "KIND_CPU",
        tuning=_GPU_TUNING if gpu else _CPU_TUNING,
    )
    batches = (1, model.max_batch) if gpu else (1,)
    return text + "".join(_WARM_UP.format(**tensor, batch=batch) for batch in batches)
