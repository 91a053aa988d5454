"""Send a folder of frames through the service, and compare it with `haulsight scan`.

python -m benchmarks.service FOLDER --catalog DIR [--every N] [--form one_machine|at_scale]
"""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import httpx2
import numpy as np

from benchmarks.frames import frames_parser
from benchmarks.timing import milliseconds, time_scan
from haulsight.media.files import find_media
from haulsight.media.images import encode_jpeg, read_image
from haulsight.media.pixels import Pixels, pad, scale
from scripts.stack.service import HAULSIGHT, Deployment, at_scale, on_one_machine

# Uploads arrive faster than they are analysed, so each is timed while the cores are full.
UPLOADS_PER_SECOND = 20


def companies(result: Mapping[str, Any]) -> list[str]:
    return sorted(
        {each["name"] for sighting in result["sightings"] for each in sighting["companies"]}
    )


def serve(deployment: Deployment, files: list[Path]) -> tuple[float, list[float], list[list[str]]]:
    headers = {"Authorization": f"Bearer {deployment.create_key('admin')}"}
    with httpx2.Client(base_url=deployment.url, headers=headers, timeout=60) as api:
        places, latencies = [], []
        for path in files:
            upload = {"file": (path.name, path.read_bytes())}
            started = time.perf_counter()
            places.append(
                api.post("/v1/frames", files=upload).raise_for_status().headers["location"]
            )
            latencies.append(time.perf_counter() - started)
            time.sleep(max(0, 1 / UPLOADS_PER_SECOND - latencies[-1]))
        for status in ("queued", "running"):
            while api.get("/v1/jobs", params={"status": status, "limit": 1}).json()["items"]:
                time.sleep(1)
        jobs = [api.get(place).json() for place in places]
    ends = [datetime.fromisoformat(job["finished_at"]).timestamp() for job in jobs]
    return (len(jobs) - 1) / (max(ends) - min(ends)), latencies, list(map(companies, jobs))


def wait_for_one(deployment: Deployment, files: list[Path]) -> list[float]:
    """Each picture as a 1080p frame, sent to an idle server with `?wait`."""
    frames = [encode_jpeg(_as_1080p(read_image(path))) for path in files]
    headers = {"Authorization": f"Bearer {deployment.create_key('ingest')}"}
    with httpx2.Client(base_url=deployment.url, headers=headers, timeout=60) as api:

        def until_idle(frame: bytes) -> bytes:
            while 'kind="group"} 0' not in api.get("/metrics").text:
                time.sleep(0.2)
            return frame

        return milliseconds(
            lambda frame: api.post("/v1/frames?wait=30", files={"file": frame}).raise_for_status(),
            map(until_idle, frames),
        )


def _as_1080p(photo: Pixels) -> Pixels:
    return pad(scale(photo, min(1080 / photo.shape[0], 1920 / photo.shape[1])), (1080, 1920))


def _cpu_seconds(deployment: Deployment) -> float:
    """Of the worker, which runs no network in the form that has one."""
    if worker := deployment.servers.get("worker0"):
        metrics = httpx2.get(worker.url).text
        return float(metrics.split("\nprocess_cpu_seconds_total ")[1].split()[0])
    return 0


def main() -> None:
    parser = frames_parser(__doc__)
    parser.add_argument("--form", action="append", choices=["one_machine", "at_scale"])
    options = parser.parse_args()
    files = find_media([options.folder])[:: options.every]
    scan = time_scan([*map(str, files), "--catalog", options.catalog])
    scan_rate, expected = scan.per_second, [companies(json.loads(line)) for line in scan.lines]
    print(
        json.dumps({"frames": len(files), "scan_frames_per_second": round(scan_rate, 2)}),
        flush=True,
    )
    for form in options.form or ["one_machine", "at_scale"]:
        with (
            tempfile.TemporaryDirectory() as folder,
            at_scale(Path(folder))
            if form == "at_scale"
            else on_one_machine(Path(folder)) as running,
        ):
            load = [*HAULSIGHT, "catalog", "import", options.catalog, "--replace"]
            subprocess.run(load, env=os.environ | dict(running.env), check=True)
            before = _cpu_seconds(running)
            rate, latencies, found = serve(running, files)
            spent = _cpu_seconds(running) - before
            waited = wait_for_one(running, files[:: max(1, len(files) // 40)])
        differing = [path.name for path, a, b in zip(files, expected, found, strict=True) if a != b]
        report = {
            "form": form,
            "share_of_scan_rate": round(rate / scan_rate, 2),
            "upload_ms_p50_p95": np.round(1000 * np.percentile(latencies, [50, 95])).tolist(),
            "idle_1080p_ms_p50_p95": waited,
            "worker_cpu_ms_per_frame": round(1000 * spent / len(files)) or None,
            "same_companies": round(1 - len(differing) / len(files), 4),
            "differing": differing,
        }
        print(json.dumps(report), flush=True)


if __name__ == "__main__":
    main()
