"""Time every feature through every interface, on small and large inputs.

python -m benchmarks FRAMES CLIP --catalog DIR [--quick] [--beside "COMMAND"]

Each part is a module that can also be run by itself.
"""

import argparse
import subprocess
import sys


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("frames", "clip"):
        parser.add_argument(name)
    parser.add_argument("--catalog", required=True)
    parser.add_argument("--quick", action="store_true", help="only the small inputs")
    parser.add_argument("--beside", help="a program to compare `scan` with on the small input")
    options = parser.parse_args()
    frames, clip = ([each, "--catalog", options.catalog] for each in (options.frames, options.clip))
    small = [
        ["networks"],
        ["stages", *frames, "--every", "4"],
        [
            "frames",
            *frames,
            "--every",
            "6",
            *(["--beside", options.beside] if options.beside else []),
        ],
        ["service", *frames, "--every", "10"],
        ["clips", *clip, "--minutes", "3"],
        ["search", "--pictures", "100000", "--names", "10000"],
        ["database", "--sightings", "100000"],
        ["census", "--rows", "450000"],
    ]
    large = [
        ["frames", *frames],
        ["service", *frames],
        ["clips", *clip, "--minutes", "30"],
        ["search"],
        ["database"],
        ["database", "--sightings", "10000000", "--postgresql"],
        ["census"],
    ]
    for part, *arguments in small + large * (not options.quick):
        print(f"# {part} {' '.join(arguments)}", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{part}", *arguments], check=True)


if __name__ == "__main__":
    main()
