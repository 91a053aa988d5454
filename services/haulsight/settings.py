"""Every HAULSIGHT_* variable. docs/deployment.md describes them."""

import os
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

from platformdirs import user_cache_path, user_data_path
from pydantic import BeforeValidator, Field, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

# Past this, Python's share of the work stops more threads from helping.
MOST_THREADS = 16

Network = IPv4Network | IPv6Network
_LISTED = BeforeValidator(
    lambda value: value.replace(",", " ").split() if isinstance(value, str) else value
)


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_THREADS)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="HAULSIGHT_", env_ignore_empty=True, frozen=True)

    cache_dir: Path = Field(default_factory=lambda: user_cache_path("haulsight"))
    model_dir: Path | None = None
    threads: int = Field(default_factory=_usable_cores, ge=1)

    data_dir: Path = Field(default_factory=lambda: user_data_path("haulsight"))
    database_url: SecretStr | None = None
    broker_url: SecretStr | None = None
    triton_url: str | None = None
    media_url: str | None = Field(None, pattern=r"^s3://[^/]+")
    time_zone: ZoneInfo = ZoneInfo("UTC")

    max_frame_bytes: int = Field(100_000_000, ge=1)
    max_clip_bytes: int = Field(8_000_000_000, ge=1)
    max_queued: int = Field(10_000, ge=1)
    max_requests_per_second: int = Field(1000, ge=1)
    lease_seconds: float = Field(20, ge=1)
    webhook_networks: Annotated[tuple[Network, ...], NoDecode, _LISTED] = ()

    @property
    def models(self) -> Path:
        return self.model_dir or self.cache_dir / "models"

    @property
    def frames_at_once(self) -> int:
        """More than the cores, which would otherwise idle while a frame waits for a network."""
        return 3 * self.threads if self.triton_url else self.threads + (self.threads + 1) // 2
