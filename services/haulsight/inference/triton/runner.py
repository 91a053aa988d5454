"""Running the networks on a Triton server, over gRPC."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import tritonclient.grpc as triton
from numpy.typing import NDArray
from tritonclient.utils import InferenceServerException

from haulsight.errors import UnavailableError
from haulsight.inference.models import INPUT, OUTPUT, Model
from haulsight.inference.runner import Floats
from haulsight.inference.triton.configs import triton_name

INFERENCE_TIMEOUT_S = 60
READY_TIMEOUT_S = 3

_CHANNEL_OPTIONS = [
    ("grpc.max_send_message_length", -1),
    ("grpc.max_receive_message_length", -1),
    # gRPC's own back-off grows to two minutes, long after a restarted server is back.
    ("grpc.max_reconnect_backoff_ms", 2000),
]
# What a server that is down, starting, stopping or overloaded answers. The input is not at fault.
_PASSING_FAULTS = ("UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED", "NOT_FOUND")


class TritonRunner:
    def __init__(self, url: str) -> None:
        self._address = url.removeprefix("grpc://").rstrip("/")
        self._client = triton.InferenceServerClient(self._address, channel_args=_CHANNEL_OPTIONS)

    def run(self, model: Model, pixels: NDArray[np.uint8]) -> Floats:
        tensor = triton.InferInput(INPUT, pixels.shape, "UINT8").set_data_from_numpy(pixels)
        name = triton_name(model, pixels.shape[1:3])
        with self._reaching():
            answer = self._client.infer(
                name, [tensor], str(model.version), client_timeout=INFERENCE_TIMEOUT_S
            )
        return np.asarray(answer.as_numpy(OUTPUT), np.float32)

    def prepare(self, *models: Model) -> None:
        for model in models:
            for size in model.sizes:
                self._require(triton_name(model, size), str(model.version))

    def _require(self, name: str, version: str) -> None:
        with self._reaching():
            ready = self._client.is_model_ready(name, version, client_timeout=READY_TIMEOUT_S)
        if not ready:
            raise UnavailableError(
                f"Triton at {self._address} has no version {version} of {name}. "
                "Write its repository with `haulsight models repository`."
            )

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except InferenceServerException as error:
            if str(error.status()).endswith(_PASSING_FAULTS):
                raise UnavailableError(f"Triton at {self._address}: {error.message()}") from error
            raise
