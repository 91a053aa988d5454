from pathlib import Path

import onnx
import pytest
from google.protobuf import text_format
from tritonclient.grpc import model_config_pb2

from haulsight.inference.folder import model_file
from haulsight.inference.models import MODELS
from haulsight.inference.triton.configs import configs, triton_name
from haulsight.settings import Settings

COMMITTED = Path(__file__).parents[2] / "triton_models"


def test_the_committed_configs_follow_the_model_table():
    """To bring them up to date: haulsight models configs triton_models"""
    found = {path.relative_to(COMMITTED): path.read_text() for path in COMMITTED.rglob("*.pbtxt")}
    assert found == dict(configs())


def test_gpu_configs_parse_and_batch_one_shape_each():
    for place, text in configs():
        config = text_format.Parse(text, model_config_pb2.ModelConfig())
        assert config.name == place.parts[0]
        assert min(config.input[0].dims[-3:]) > 0
        assert config.HasField("dynamic_batching") == (place.name == "config.pbtxt")


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_gpu_configs_fit_their_graphs(model):
    """The CPU configs meet a real server in tests/service. These cannot, without a GPU."""
    graph = onnx.load(model_file(Settings().models, model, "fp16")).graph
    for size in model.sizes:
        text = dict(configs())[Path(triton_name(model, size), "config.pbtxt")]
        config = text_format.Parse(text, model_config_pb2.ModelConfig())
        for declared, actual in zip(
            [*config.input, *config.output], [*graph.input, *graph.output], strict=True
        ):
            batch, *sides = (side.dim_value for side in actual.type.tensor_type.shape.dim)
            assert (declared.name, batch) == (actual.name, 0)
            assert all(side in (0, dim) for side, dim in zip(sides, declared.dims, strict=True))
