"""Choosing the side of the runner seam."""

from haulsight.inference.local import LocalRunner
from haulsight.inference.runner import Runner
from haulsight.settings import Settings


def open_runner(settings: Settings) -> Runner:
    if settings.triton_url:
        # Imported late: gRPC would slow every start that does not use it.
        from haulsight.inference.triton.runner import TritonRunner

        return TritonRunner(settings.triton_url)
    return LocalRunner(settings.models, settings.cache_dir / "compiled", settings.threads)
