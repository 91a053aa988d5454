import numpy as np
import onnx
import onnxruntime
import pytest

from haulsight.inference.folder import model_file
from haulsight.inference.local import onnxruntime_session
from haulsight.inference.models import MODELS, TEXT_DETECTOR, TRUCK_DETECTOR
from haulsight.inference.weights import packaged_graph
from haulsight.media.pixels import resize
from haulsight.settings import Settings
from tests.scenes import truck_frame


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_every_runtime_and_precision_agrees(model, runner):
    """The CUDA path's code and the FP16 graphs run here on ONNX Runtime's CPU provider."""
    frame = truck_frame("QUILLBROOK")
    pixels = resize(
        frame[290:420, 230:750] if model is not TRUCK_DETECTOR else frame, model.sizes[0]
    )
    batch = np.stack([pixels, pixels[::-1]])
    expected = runner.run(model, batch)[0]
    assert expected.ndim == len(model.output_shape)
    for precision in ("fp32", "fp16"):
        path = model_file(Settings().models, model, precision)
        onnx.checker.check_model(path, full_check=True)
        found = onnxruntime_session(path, "CPUExecutionProvider")(batch)[0]
        if model is TRUCK_DETECTOR:
            best = expected[:, 4].argmax()
            assert found[best] == pytest.approx(expected[best], abs=0.05)
        else:
            assert np.corrcoef(found.ravel(), expected.ravel())[0, 1] > 0.99


def test_the_rebuilt_text_detector_gives_what_its_makers_graph_gives():
    pixels = resize(truck_frame("QUILLBROOK")[290:420, 230:750], TEXT_DETECTOR.sizes[0])[None]
    bgr = (pixels[..., ::-1] / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    original = onnxruntime.InferenceSession(packaged_graph(TEXT_DETECTOR.source))
    (expected,) = original.run(None, {"x": bgr.transpose(0, 3, 1, 2).astype(np.float32)})
    ours = onnxruntime_session(model_file(Settings().models, TEXT_DETECTOR), "CPUExecutionProvider")
    assert expected.max() > 0.9
    assert np.abs(ours(pixels) - expected[:, 0]).max() < 0.001
