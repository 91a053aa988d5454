"""Time `haulsight scan` on a folder of frames, optionally beside another program.

python benchmarks/frames.py FOLDER --catalog DIR [--every N] [--beside "COMMAND"]
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from haulsight.media.files import find_media


@dataclass(frozen=True)
class Run:
    first_result_s: float
    frames_per_second: float
    peak_mb: int


def time_command(command: list[str]) -> Run:
    """The command prints a line for each frame. Its start-up and first frame are timed apart."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        arrivals = [time.perf_counter() for _ in process.stdout]
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{shlex.join(command[:4])} ... failed")
    rate = (len(arrivals) - 1) / (arrivals[-1] - arrivals[0])
    return Run(round(arrivals[0] - started, 1), round(rate, 3), usage.ru_maxrss // 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--catalog", required=True)
    parser.add_argument("--every", type=int, default=1, help="use every Nth file")
    parser.add_argument("--beside", help="a command that takes PATH... --catalog DIR")
    options = parser.parse_args()
    files = find_media([options.folder])[:: options.every]
    arguments = [*map(str, files), "--catalog", options.catalog]
    ours = time_command([sys.executable, "-m", "haulsight", "scan", "--json", *arguments])
    report = {"frames": len(files), "haulsight": vars(ours)}
    if options.beside:
        theirs = time_command([*shlex.split(options.beside), *arguments])
        ratio = round(ours.frames_per_second / theirs.frames_per_second, 1)
        report |= {"beside": vars(theirs), "ratio": ratio}
    print(json.dumps(report))


if __name__ == "__main__":
    main()
