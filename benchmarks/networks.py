"""Time each network alone, on one core or on a GPU.

python -m benchmarks.networks [--gpu]

`--gpu` needs `haulsight[cuda]`. It times FP32 and FP16 by batch size, and compares their outputs.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import milliseconds, report
from haulsight.demo.scene import write_demo
from haulsight.inference.folder import model_file
from haulsight.inference.local import LocalRunner, onnxruntime_session
from haulsight.inference.models import MODELS, Model, Precision
from haulsight.media.images import read_image
from haulsight.media.pixels import Pixels, resize
from haulsight.settings import Settings

REPEATS = 15
PRECISIONS: tuple[Precision, ...] = ("fp32", "fp16")


def by_batch(model: Model, picture: Pixels, provider: str) -> None:
    outputs = []
    for precision in PRECISIONS:
        session = onnxruntime_session(model_file(Settings().models, model, precision), provider)
        outputs.append(session(picture[None]).ravel())
        for size in sorted({1, 4, model.max_batch}):
            batch = np.stack([picture] * size)
            session(batch)
            each = milliseconds(session, [batch] * REPEATS)[0] / size
            report(
                model=model.name,
                size=picture.shape[:2],
                precision=precision,
                batch=size,
                ms_each=each,
            )
    report(model=model.name, fp16_correlation=round(float(np.min(np.corrcoef(outputs))), 5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", nargs="?", const="CUDAExecutionProvider", metavar="PROVIDER")
    provider, settings = parser.parse_args().gpu, Settings()
    with tempfile.TemporaryDirectory() as folder:
        frame = read_image(write_demo(Path(folder))[0])
    runner = LocalRunner(settings.models, settings.cache_dir / "compiled", threads=1)
    for model in MODELS:
        for size in model.sizes:
            picture = resize(frame, size)
            if provider:
                by_batch(model, picture, provider)
            else:
                runner.run(model, picture[None])
                taken = milliseconds(partial(runner.run, model), [picture[None]] * REPEATS)[0]
                report(model=model.name, size=size, ms=taken)


if __name__ == "__main__":
    main()
