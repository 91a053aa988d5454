"""Choosing the side of the runner seam."""

from haulsight.inference.local import LocalRunner
from haulsight.inference.runner import Runner
from haulsight.settings import Settings


def open_runner(settings: Settings) -> Runner:
    return LocalRunner(settings.models, settings.cache_dir / "compiled", settings.threads)
