"""Where a frame's time goes on one core, beside the floor of decoding and the networks alone.

python -m benchmarks.stages FOLDER --catalog DIR [--every N]
"""

import time
from collections import defaultdict
from pathlib import Path

from benchmarks.frames import frames_parser
from benchmarks.timing import report
from haulsight.catalog.folder import index_catalog, read_catalog
from haulsight.inference.backends import open_runner
from haulsight.inference.models import MODELS, Model
from haulsight.inference.runner import Floats, Runner
from haulsight.media.files import find_media
from haulsight.media.images import read_image
from haulsight.media.pixels import Pixels
from haulsight.settings import Settings
from haulsight.vision.frames import analyse_frame


class Stopwatch:
    def __init__(self, runner: Runner) -> None:
        self.prepare, self._runner = runner.prepare, runner
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self.calls = 0

    def run(self, model: Model, pixels: Pixels) -> Floats:
        started = time.perf_counter()
        output = self._runner.run(model, pixels)
        self.seconds[model.name] += time.perf_counter() - started
        self.calls += 1
        return output


def main() -> None:
    options, settings = frames_parser(__doc__).parse_args(), Settings(threads=1)
    runner, files = open_runner(settings), find_media([options.folder])[:: options.every]
    index = index_catalog(read_catalog(Path(options.catalog)), runner, settings)
    runner.prepare(*MODELS)
    watch, started = Stopwatch(runner), time.perf_counter()
    for path in files:
        before = time.perf_counter()
        frame = read_image(path)
        watch.seconds["decoding"] += time.perf_counter() - before
        analyse_frame(watch, index, frame)
    floor, total = sum(watch.seconds.values()), time.perf_counter() - started
    stages = {**watch.seconds, "floor": floor, "all else": total - floor, "total": total}
    each = {stage: round(1000 * seconds / len(files), 1) for stage, seconds in stages.items()}
    report(ms_per_frame=each, network_calls_per_frame=round(watch.calls / len(files), 1))


if __name__ == "__main__":
    main()
