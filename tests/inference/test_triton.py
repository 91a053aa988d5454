from pathlib import Path

from google.protobuf import text_format
from tritonclient.grpc import model_config_pb2

from haulsight.inference.triton.configs import configs

COMMITTED = Path(__file__).parents[2] / "triton_models"


def test_the_committed_configs_follow_the_model_table():
    """To bring them up to date: haulsight models configs triton_models"""
    found = {path.relative_to(COMMITTED): path.read_text() for path in COMMITTED.rglob("*.pbtxt")}
    assert found == dict(configs())


def test_gpu_configs_parse_and_batch_one_shape_each():
    for place, text in configs():
        config = text_format.Parse(text, model_config_pb2.ModelConfig())
        assert config.name == place.parts[0]
        assert min(config.input[0].dims) > 0
        assert config.HasField("dynamic_batching") == (place.name == "config.pbtxt")
