"""Time `haulsight scan` on a folder of frames, optionally beside another program.

python -m benchmarks.frames FOLDER --catalog DIR [--every N] [--beside "COMMAND"]
"""

import argparse
import json
import shlex
from pathlib import Path
from statistics import median

from benchmarks.timing import Run, time_command, time_scan
from haulsight.media.files import find_media

REPEATS = 5


def frames_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--catalog", required=True)
    parser.add_argument("--every", type=int, default=1, help="use every Nth file")
    return parser


def figures(run: Run) -> dict[str, float]:
    return {
        "first_result_s": round(run.arrivals[0], 1),
        "frames_per_second": round(run.per_second, 3),
        "peak_mb": run.peak_mb,
    }


def main() -> None:
    parser = frames_parser(__doc__)
    parser.add_argument("--beside", help="a command that takes PATH... --catalog DIR")
    options = parser.parse_args()
    files = find_media([options.folder])[:: options.every]
    arguments = [*map(str, files), "--catalog", options.catalog]
    ours = time_scan(arguments)
    report = {"frames": len(files), "haulsight": figures(ours)}
    if options.beside:
        theirs = time_command([*shlex.split(options.beside), *arguments])
        # Ours takes only seconds, in which a shared machine's speed can be far from its mean.
        rates = [ours.per_second, *(time_scan(arguments).per_second for _ in range(REPEATS - 1))]
        report |= {
            "beside": figures(theirs),
            "our_rates": [round(rate, 2) for rate in rates],
            "ratio": round(median(rates) / theirs.per_second, 1),
        }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
