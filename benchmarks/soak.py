"""Send frames and clips to the service while its parts are killed at random.

python -m benchmarks.soak [--frames N] [--seed N] [--one-machine] [--disk DIR]

It fails unless every accepted job ends exactly once, and /readyz and /metrics tell the truth.
`--disk` is an empty file system of its own, such as a tmpfs of 6 GB. Every part then keeps its data
there, and it is filled now and then.
"""

import argparse
import os
import random
import re
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import httpx2
import numpy as np

from benchmarks.faults import Faults
from benchmarks.timing import report
from haulsight.demo.drawing import draw_lettering, draw_road, draw_truck, place_truck
from haulsight.media.images import encode_jpeg
from haulsight.media.video_writer import write_video
from scripts.stack.service import Deployment, at_scale, on_one_machine

IN_FLIGHT, UNDER_WAY = 200, 30
CLIP_EVERY, TRUCK_EVERY = 500, 10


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
        self._contents = uploads(folder)

    def insist(self, request: Callable[[], httpx2.Response]) -> httpx2.Response:
        while True:
            with suppress(httpx2.TransportError):
                answer = request()
                if answer.status_code not in (429, 503):
                    return answer.raise_for_status()
            time.sleep(0.5)

    def get(self, path: str, **query: Any) -> httpx2.Response:
        return self.insist(partial(self.api.get, path, params=query))

    def offer(self, number: int) -> httpx2.Response:
        clip, truck = number % CLIP_EVERY == 0, number % TRUCK_EVERY == 0
        return self.api.post(
            "/v1/clips" if clip else "/v1/frames",
            files={"file": self._contents[clip + truck]},
            headers={"Idempotency-Key": str(number)},
        )

    def send(self, number: int) -> tuple[str, int]:
        """The job, and the number of sightings that it must end with."""
        return self.insist(partial(self.offer, number)).json()["id"], number % TRUCK_EVERY == 0

    def count(self, status: str) -> int:
        return len(self.get("/v1/jobs", status=status, limit=1000).json()["items"])

    def wait_for_room(self) -> bool:
        """Whether /metrics agreed with the list of jobs meanwhile, but for those under way."""
        agreed = True
        while (before := self.count("queued")) > IN_FLIGHT:
            depths = re.findall(r"haulsight_queue_depth{.*} (\d+)", self.get("/metrics").text)
            agreed &= (
                self.count("queued") - UNDER_WAY <= sum(map(int, depths)) <= before + UNDER_WAY
            )
            time.sleep(2)
        return agreed

    def everything(self, path: str) -> list[dict[str, Any]]:
        items, cursor = list[dict[str, Any]](), ""
        while cursor is not None:
            page = self.get(path, limit=1000, cursor=cursor).json()
            items, cursor = items + page["items"], page["next_cursor"]
        return items


def soak(running: Deployment, folder: Path, frames: int, seed: int, disk: Path | None) -> bool:
    run, ended, started = Soak(running, folder), threading.Event(), time.monotonic()
    # The very last uploads are offered early, to see what a full disk does to a new one.
    spare = iter(range(frames - 1, 0, -1))
    faults = Faults(running.servers, run.api, disk, lambda: run.offer(next(spare)))
    with ThreadPoolExecutor(3) as pool:
        faulting = pool.submit(faults.cause, random.Random(seed), ended)
        # A part that could not be started again would otherwise be waited for without end.
        faulting.add_done_callback(lambda done: run.api.close() if done.exception() else None)
        expected: dict[str, int] = {}
        try:
            for first in range(0, frames, IN_FLIGHT):
                expected.update(pool.map(run.send, range(first, min(frames, first + IN_FLIGHT))))
                if not run.wait_for_room():
                    faults.untrue.append("queue depth")
        finally:
            ended.set()
            faulting.result()
    while run.count("queued") or run.count("running"):
        time.sleep(2)
    statuses = Counter(job["status"] for job in run.everything("/v1/jobs"))
    sighted = Counter(each["job_id"] for each in run.everything("/v1/sightings"))
    once = statuses == {"done": frames} and sighted == Counter(expected)
    own = [name for name in running.servers if name == "gateway" or name.startswith("worker")]
    halves = np.array_split(np.array([[each[name] for name in own] for each in faults.memory]), 2)
    peaks = [
        dict(zip(own, half.max(0, initial=0).tolist(), strict=True)) for half in halves if half.size
    ]
    report(
        jobs=statuses,
        each_once=once,
        faults=faults.caused,
        untrue=faults.untrue,
        peak_mb_by_half=peaks,
        seconds=round(time.monotonic() - started),
    )
    return once and not faults.untrue


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--frames", type=int, default=10_200, help="uploads, of which a few are clips"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--one-machine", action="store_true")
    parser.add_argument("--disk", type=Path)
    options = parser.parse_args()
    if options.disk:
        if not options.disk.is_mount() or set(os.listdir(options.disk)) - {"lost+found"}:
            parser.error("--disk will be filled, so it has to be an empty file system of its own")
        tempfile.tempdir = os.environ["TMPDIR"] = str(options.disk)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with on_one_machine(folder) if options.one_machine else at_scale(folder, 2) as running:
            passed = soak(running, folder, options.frames, options.seed, options.disk)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
