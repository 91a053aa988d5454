"""Send frames and clips to the service while its parts are killed at random.

python -m benchmarks.soak [--frames N] [--seed N] [--one-machine]

It fails unless every accepted job ends exactly once and /readyz owns up to each outage.
"""

import argparse
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx2
import numpy as np

from benchmarks.timing import report
from haulsight.demo.drawing import draw_lettering, draw_road, draw_truck, place_truck
from haulsight.media.images import encode_jpeg
from haulsight.media.video_writer import write_video
from scripts.stack.process import Server
from scripts.stack.service import Deployment, at_scale, on_one_machine

IN_FLIGHT, CLIP_EVERY, TRUCK_EVERY = 200, 500, 10
BETWEEN_FAULTS_S = 15, 45
# What /readyz must say of each part while it is away.
OWNED_UP = {
    "postgresql": "database",
    "s3": "media",
    "redis": '"broker":"down"',
    "triton": '"triton":"down"',
}


def uploads(folder: Path) -> tuple[bytes, bytes, bytes]:
    """An empty road, a truck, and a clip of a truck."""
    truck, roads = draw_truck(draw_lettering("WERNER")), [draw_road(480, 270) for _ in range(20)]
    empty = encode_jpeg(np.asarray(roads[0]))
    for number, road in enumerate(roads):
        place_truck(road, truck, 10 + 6 * number, 225, 330)
    write_video(
        folder / "clip.mp4", ((number / 10, np.asarray(road)) for number, road in enumerate(roads))
    )
    return empty, encode_jpeg(np.asarray(roads[9])), (folder / "clip.mp4").read_bytes()


class Soak:
    def __init__(self, running: Deployment, folder: Path) -> None:
        headers = {"Authorization": f"Bearer {running.create_key('admin')}"}
        self.api = httpx2.Client(base_url=running.url, headers=headers, timeout=60)
        self._servers, self._contents = running.servers, uploads(folder)
        self.faults, self.untrue = Counter[str](), list[str]()
        self.memory: list[dict[str, int]] = []

    def insist(self, method: str, path: str, **options: Any) -> httpx2.Response:
        while True:
            with suppress(httpx2.TransportError):
                answer = self.api.request(method, path, **options)
                if answer.status_code not in (429, 503):
                    return answer.raise_for_status()
            time.sleep(0.5)

    def send(self, number: int) -> tuple[str, int]:
        """The job, and the number of sightings that it must end with."""
        clip, truck = number % CLIP_EVERY == 0, number % TRUCK_EVERY == 0
        options = {
            "files": {"file": self._contents[clip + truck]},
            "headers": {"Idempotency-Key": str(number)},
        }
        return self.insist("POST", "/v1/clips" if clip else "/v1/frames", **options).json()[
            "id"
        ], truck

    def everything(self, path: str) -> list[dict[str, Any]]:
        items, cursor = list[dict[str, Any]](), ""
        while cursor is not None:
            page = self.insist("GET", path, params={"limit": 1000, "cursor": cursor}).json()
            items, cursor = items + page["items"], page["next_cursor"]
        return items

    def cause_faults(self, chance: random.Random, ended: threading.Event) -> None:
        names: list[str] = []
        while not ended.wait(chance.uniform(*BETWEEN_FAULTS_S)):
            self.memory.append({name: _resident_mb(each) for name, each in self._servers.items()})
            names = names or chance.sample(list(self._servers), len(self._servers))
            server = self._servers[name := names.pop()]
            server.stop() if name in ("postgresql", "s3") else server.kill()
            if name in OWNED_UP and OWNED_UP[name] not in self.api.get("/readyz").text:
                self.untrue.append(name)
            time.sleep(chance.uniform(0, 3))
            server.start()
            self.faults[name] += 1


def _resident_mb(server: Server) -> int:
    assert server.process
    return int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1]) // 256


def soak(running: Deployment, folder: Path, frames: int, seed: int) -> bool:
    run, ended, started = Soak(running, folder), threading.Event(), time.monotonic()
    with ThreadPoolExecutor(3) as pool:
        faulting = pool.submit(run.cause_faults, random.Random(seed), ended)
        expected: dict[str, int] = {}
        try:
            for first in range(0, frames, IN_FLIGHT):
                expected.update(pool.map(run.send, range(first, min(frames, first + IN_FLIGHT))))
                while (
                    len(run.insist("GET", "/v1/jobs?status=queued&limit=250").json()["items"])
                    > IN_FLIGHT
                ):
                    time.sleep(2)
        finally:
            ended.set()
        faulting.result()
    while any(
        run.insist("GET", f"/v1/jobs?status={each}&limit=1").json()["items"]
        for each in ("queued", "running")
    ):
        time.sleep(2)
    statuses = Counter(job["status"] for job in run.everything("/v1/jobs"))
    sighted = Counter(each["job_id"] for each in run.everything("/v1/sightings"))
    once = statuses == {"done": frames} and sighted == Counter(expected)
    own = [name for name in running.servers if name == "gateway" or name.startswith("worker")]
    halves = np.array_split(np.array([[each[name] for name in own] for each in run.memory]), 2)
    peaks = [
        dict(zip(own, half.max(0, initial=0).tolist(), strict=True)) for half in halves if half.size
    ]
    report(
        jobs=statuses,
        each_once=once,
        faults=run.faults,
        readyz_untrue=run.untrue,
        peak_mb_by_half=peaks,
        seconds=round(time.monotonic() - started),
    )
    return once and not run.untrue


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--one-machine", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with on_one_machine(folder) if options.one_machine else at_scale(folder, 2) as running:
            passed = soak(running, folder, options.frames, options.seed)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
