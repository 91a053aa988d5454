"""Time `haulsight scan` on a busy H.264 clip, on its empty road, and on long clips made of both.

python -m benchmarks.clips CLIP --catalog DIR [--minutes 3 30]
"""

import argparse
import json
import tempfile
from pathlib import Path

import av
import numpy as np

from benchmarks.timing import time_scan
from haulsight.media.clips import open_clip
from haulsight.media.video_writer import write_video

EMPTY_S, EMPTY_RATE = 5, 25
CYCLE_S = 180


def as_transport_stream(clip: Path) -> bytes:
    """MPEG-TS, because such files can be joined end to end."""
    with tempfile.TemporaryFile() as file:
        with av.open(clip) as source, av.open(file, "w", "mpegts") as target:
            stream = target.add_stream_from_template(source.streams.video[0])
            for packet in source.demux(video=0):
                if packet.size:
                    packet.stream = stream
                    target.mux(packet)
        file.seek(0)
        return file.read()


def write_empty_road(busy: Path, target: Path) -> float:
    """The busy clip's median picture under sensor noise. Returns the busy clip's length."""
    with busy.open("rb") as file, open_clip(file, str(busy)) as clip:
        spaced = [frame.pixels() for number, frame in enumerate(clip.frames()) if number % 60 == 0]
    road, random = np.median(spaced, axis=0), np.random.default_rng(0)
    noisy = [
        (road + random.normal(0, 2, road.shape)).clip(0, 255).astype(np.uint8) for _ in range(5)
    ]
    write_video(target, ((n / EMPTY_RATE, noisy[n % 5]) for n in range(EMPTY_S * EMPTY_RATE)))
    return clip.summary().duration_s or 0


def report(label: str, clip: Path, catalog: str) -> None:
    run = time_scan([str(clip), "--catalog", catalog])
    result = json.loads(run.lines[0])
    figures = {
        "clip": label,
        "seconds": round(result["duration_s"]),
        "sightings": len(result["sightings"]),
        "times_real_time": round(result["duration_s"] / run.arrivals[0], 1),
        "peak_mb": run.peak_mb,
    }
    print(json.dumps(figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--catalog", required=True)
    parser.add_argument("--minutes", type=int, nargs="*", default=[3, 30])
    options = parser.parse_args()
    report("busy", options.clip, options.catalog)
    with tempfile.TemporaryDirectory() as folder:
        road, made = Path(folder, "road.mp4"), Path(folder, "made.ts")
        busy_s = write_empty_road(options.clip, road)
        empty = as_transport_stream(road)
        made.write_bytes(empty * (CYCLE_S // EMPTY_S))
        report("empty road", made, options.catalog)
        cycle = as_transport_stream(options.clip) + empty * round((CYCLE_S - busy_s) / EMPTY_S)
        for minutes in options.minutes:
            with made.open("wb") as file:
                file.writelines([cycle] * round(minutes * 60 / CYCLE_S))
            report("busy once in 3 minutes", made, options.catalog)


if __name__ == "__main__":
    main()
