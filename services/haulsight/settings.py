"""Every HAULSIGHT_* variable. docs/settings.md describes them."""

import os
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

# Past this, Python's share of the work stops more threads from helping.
MOST_THREADS = 16


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_THREADS)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="HAULSIGHT_", env_ignore_empty=True, frozen=True)

    cache_dir: Path = Field(default_factory=lambda: user_cache_path("haulsight"))
    model_dir: Path | None = None
    threads: int = Field(default_factory=_usable_cores, ge=1)

    @property
    def models(self) -> Path:
        return self.model_dir or self.cache_dir / "models"
