"""Running the networks in this process: on CUDA where it is present, else on the CPU."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distributions
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from haulsight.inference.folder import model_file
from haulsight.inference.models import INPUT, MODELS, TRUCK_DETECTOR, Model
from haulsight.inference.runner import Floats

Session = Callable[[NDArray[np.uint8]], Floats]


class LocalRunner:
    """Loads models when they are first needed, so that bad input is refused without them."""

    def __init__(self, model_dir: Path, compiled_dir: Path, threads: int) -> None:
        self._model_dir, self._compiled_dir, self._threads = model_dir, compiled_dir, threads
        self._sessions: dict[Model, Session] = {}
        self._loading = threading.Lock()
        self._cuda = _cuda_present()

    def run(self, model: Model, pixels: NDArray[np.uint8]) -> Floats:
        if model not in self._sessions:
            # The others follow wherever there is a truck, and load on idle cores meanwhile.
            self.prepare(*(MODELS if model is TRUCK_DETECTOR else [model]))
        return self._sessions[model](pixels)

    def prepare(self, *models: Model) -> None:
        with self._loading, ThreadPoolExecutor(self._threads) as pool:
            files = {
                model: model_file(
                    self._model_dir, model, "fp32" if self._cuda else model.cpu_precision
                )
                for model in models
                if model not in self._sessions
            }
            for model, session in zip(files, pool.map(self._open, files.values()), strict=True):
                # OpenVINO's bindings deadlock if two threads make the first call together.
                session(np.zeros((1, *model.sizes[0], 3), np.uint8))
                self._sessions[model] = session

    def _open(self, path: Path) -> Session:
        if self._cuda:
            return onnxruntime_session(path)
        return _openvino_session(path, self._compiled_dir, self._threads)


def _cuda_present() -> bool:
    if not any(distributions(name="onnxruntime-gpu")):
        return False
    import onnxruntime

    return any(device.ep_name == "CUDAExecutionProvider" for device in onnxruntime.get_ep_devices())


def onnxruntime_session(path: Path, provider: str = "CUDAExecutionProvider") -> Session:
    import onnxruntime

    if provider == "CUDAExecutionProvider":
        onnxruntime.preload_dlls()
    session = onnxruntime.InferenceSession(path, providers=[provider])
    return lambda pixels: np.asarray(session.run(None, {INPUT: pixels})[0])


def _openvino_session(path: Path, compiled_dir: Path, threads: int) -> Session:
    # Importing openvino reports usage through this module unless it cannot be imported.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import openvino

    # Two cores on a picture get as much done as one each on two, and halve a lone frame's wait.
    settings = {
        "NUM_STREAMS": max(1, threads // 2),
        "INFERENCE_NUM_THREADS": threads,
        "ENABLE_CPU_PINNING": False,
        "CACHE_DIR": str(compiled_dir),
    }
    compiled = openvino.Core().compile_model(path, "CPU", settings)
    own = threading.local()

    def run(pixels: NDArray[np.uint8]) -> Floats:
        if not hasattr(own, "request"):
            own.request = compiled.create_infer_request()
        # Picture by picture: a CPU gains nothing from a batch, and each new shape costs memory.
        return np.concatenate([own.request.infer(picture[None])[0] for picture in pixels])

    return run
