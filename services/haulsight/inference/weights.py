"""Fetching a model's source and checking its hash."""

import hashlib
import json
import struct
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import httpx2
import numpy as np
from huggingface_hub import get_session, hf_hub_url
from huggingface_hub.errors import OfflineModeIsEnabled
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from haulsight.errors import UnavailableError
from haulsight.inference.models import HubWeights, PackagedGraph

Tensors = dict[str, NDArray[np.float32]]

ATTEMPTS = 4
TIMEOUT_S = 60
HEADER_LIMIT = 1_000_000


def packaged_graph(source: PackagedGraph) -> bytes:
    path = Path(str(distribution(source.package).locate_file(f"{source.package}/{source.path}")))
    content = path.read_bytes()
    _verify(str(path), hashlib.sha256(content).hexdigest(), source.sha256)
    return content


def hub_tensors(source: HubWeights) -> Tensors:
    """Download only the byte range that holds the wanted tensors: a quarter of SigLIP 2's file."""
    url = hf_hub_url(source.repository, "model.safetensors", revision=source.revision)
    (length,) = struct.unpack("<Q", b"".join(_stream(url, 0, 8)))
    if length > HEADER_LIMIT:
        raise UnavailableError(f"{url}: the answer is not a safetensors file")
    header = b"".join(_stream(url, 8, 8 + length))
    entries = {
        name: entry
        for name, entry in json.loads(header).items()
        if name.startswith(source.prefix) and "dtype" in entry
    }
    first = min(entry["data_offsets"][0] for entry in entries.values())
    last = max(entry["data_offsets"][1] for entry in entries.values())
    digest, content = hashlib.sha256(header), bytearray()
    columns = (*Progress.get_default_columns(), DownloadColumn())
    with Progress(*columns, console=Console(stderr=True)) as progress:
        task = progress.add_task(f"Fetching {source.repository}", total=last - first)
        for chunk in _stream(url, 8 + length + first, 8 + length + last):
            digest.update(chunk)
            content += chunk
            progress.advance(task, len(chunk))
    _verify(url, digest.hexdigest(), source.sha256)
    view = memoryview(content)
    return {
        name.removeprefix(source.prefix): np.frombuffer(
            view[entry["data_offsets"][0] - first : entry["data_offsets"][1] - first], np.float32
        ).reshape(entry["shape"])
        for name, entry in entries.items()
        if entry["dtype"] == "F32"
    }


def _stream(url: str, start: int, stop: int) -> Iterator[bytes]:
    """Yield bytes `start` to `stop`, resuming where a dropped connection left off."""
    cause = "the connection closed early"
    for _ in range(ATTEMPTS):
        headers = {"Range": f"bytes={start}-{stop - 1}"}
        try:
            with get_session().stream("GET", url, headers=headers, timeout=TIMEOUT_S) as response:
                if response.status_code != httpx2.codes.PARTIAL_CONTENT:
                    cause = f"HTTP {response.status_code}"
                    continue
                for chunk in response.iter_bytes():
                    start += len(chunk)
                    yield chunk
        except (httpx2.HTTPError, OfflineModeIsEnabled) as error:
            cause = str(error) or type(error).__name__
        if start >= stop:
            return
    raise UnavailableError(
        f"{url}: cannot fetch the weights ({cause}). On a machine with no internet, set "
        "HAULSIGHT_MODEL_DIR to a folder that `haulsight models fetch` filled elsewhere."
    )


def _verify(what: str, found: str, expected: str) -> None:
    if found != expected:
        raise UnavailableError(f"{what}: its SHA-256 is {found}, not the expected {expected}")
