import hashlib
import json
import struct
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from haulsight.errors import UnavailableError
from haulsight.inference import weights
from haulsight.inference.models import TEXT_READER, HubWeights

WANTED = np.arange(6000, dtype=np.float32).reshape(2, -1)
HEADER = json.dumps(
    {
        "text.w": {"dtype": "F32", "shape": [25], "data_offsets": [0, 100]},
        "vision.w": {"dtype": "F32", "shape": [2, 3000], "data_offsets": [100, 24100]},
    }
).encode()
FILE = struct.pack("<Q", len(HEADER)) + HEADER + bytes(100) + WANTED.tobytes()
SOURCE = HubWeights("a/b", "main", "vision.", hashlib.sha256(HEADER + WANTED.tobytes()).hexdigest())


class FlakyHub(BaseHTTPRequestHandler):
    """Serves ranges, and drops every connection after 10,000 bytes."""

    def do_GET(self):
        if "missing" in self.path:
            return self.send_error(404)
        start, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        self.send_response(206)
        self.send_header("Content-Length", str(last + 1 - start))
        self.end_headers()
        return self.wfile.write(FILE[start : last + 1][:10_000])


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), FlakyHub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(weights, "hf_hub_url", lambda name, *_, **__: f"{address}/{name}")
        yield
        server.shutdown()


def test_fetches_only_the_wanted_tensors_and_resumes():
    tensors = weights.hub_tensors(SOURCE)
    assert list(tensors) == ["w"]
    assert np.array_equal(tensors["w"], WANTED)


def test_refuses_weights_with_another_hash():
    with pytest.raises(UnavailableError, match="SHA-256"):
        weights.hub_tensors(replace(SOURCE, sha256="0"))
    with pytest.raises(UnavailableError, match="SHA-256"):
        weights.packaged_graph(replace(TEXT_READER.source, sha256="0"))


def test_says_what_to_do_without_the_hub():
    with pytest.raises(UnavailableError, match=r"HTTP 404.*HAULSIGHT_MODEL_DIR"):
        weights.hub_tensors(replace(SOURCE, repository="a/missing"))
