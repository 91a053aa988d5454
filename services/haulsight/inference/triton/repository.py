"""Writing a Triton model repository."""

import shutil
from pathlib import Path

from haulsight.inference.folder import model_file
from haulsight.inference.models import MODELS, Precision
from haulsight.inference.triton.configs import CPU_FILE, GPU_FILE, configs, triton_name


def write_configs(repository: Path) -> None:
    for place, text in configs():
        (repository / place).parent.mkdir(parents=True, exist_ok=True)
        (repository / place).write_text(text, encoding="utf-8")


def write_repository(repository: Path, model_dir: Path) -> None:
    """The configs, with an FP16 graph for GPUs and the in-process runner's graph for CPUs."""
    write_configs(repository)
    for model in MODELS:
        precisions: dict[str, Precision] = {GPU_FILE: "fp16", CPU_FILE: model.cpu_precision}
        for size in model.sizes:
            version = repository / triton_name(model, size) / str(model.version)
            version.mkdir(exist_ok=True)
            for name, precision in precisions.items():
                shutil.copyfile(model_file(model_dir, model, precision), version / name)
