"""haulsight itself, running in either of its forms."""

import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from scripts.stack import stores, triton
from scripts.stack.process import HOST, Server, answers, free_port

HAULSIGHT = [sys.executable, "-m", "haulsight"]


@dataclass(frozen=True)
class Deployment:
    url: str
    env: Mapping[str, str]
    servers: Mapping[str, Server]
    triton_metrics_url: str = ""

    def create_key(self, role: str) -> str:
        command = [*HAULSIGHT, "keys", "create", "--role", role]
        return subprocess.check_output(command, env=os.environ | dict(self.env), text=True).strip()


@contextmanager
def on_one_machine(folder: Path, **settings: str) -> Iterator[Deployment]:
    env = _env(folder, settings)
    with _gateway(folder, env) as gateway:
        yield Deployment(gateway.url, env, {"gateway": gateway})


@contextmanager
def at_scale(folder: Path, workers: int = 1, **settings: str) -> Iterator[Deployment]:
    metrics_port = free_port()
    with ExitStack() as stack:
        servers = {
            "postgresql": stack.enter_context(stores.postgresql()),
            "redis": stack.enter_context(stores.redis(folder)),
            "s3": stack.enter_context(stores.s3(folder)),
            "triton": stack.enter_context(triton.triton(folder, HAULSIGHT, metrics_port)),
        }
        env = {
            **_env(folder, settings),
            **servers["s3"].env,
            "HAULSIGHT_DATABASE_URL": servers["postgresql"].url,
            "HAULSIGHT_BROKER_URL": servers["redis"].url,
            "HAULSIGHT_TRITON_URL": servers["triton"].url,
            "HAULSIGHT_MEDIA_URL": "s3://haulsight/media",
            # Empty, and no hub: a process that tried to load a network itself would fail.
            "HAULSIGHT_MODEL_DIR": str(folder / "no-models"),
            "HF_HUB_OFFLINE": "1",
        }
        subprocess.run(
            [*HAULSIGHT, "migrate"], env=os.environ | env, check=True, capture_output=True
        )
        servers["gateway"] = stack.enter_context(_gateway(folder, env))
        for number in range(workers):
            servers[f"worker{number}"] = stack.enter_context(
                _worker(folder / f"worker{number}.log", env)
            )
        yield Deployment(
            servers["gateway"].url, env, servers, f"http://{HOST}:{metrics_port}/metrics"
        )


def _env(folder: Path, settings: Mapping[str, str]) -> dict[str, str]:
    """Blank addresses, so that those in a developer's shell never lead a test to real servers."""
    blank = dict.fromkeys(("database_url", "broker_url", "triton_url", "media_url"), "")
    chosen = {**blank, "data_dir": str(folder / "data"), **settings}
    return {f"HAULSIGHT_{name.upper()}": value for name, value in chosen.items()}


def _gateway(folder: Path, env: Mapping[str, str]) -> Server:
    port = free_port()
    url = f"http://{HOST}:{port}"
    command = [*HAULSIGHT, "serve", "--port", port]
    return Server(command, folder / "gateway.log", lambda: answers(f"{url}/readyz"), url, env)


def _worker(log: Path, env: Mapping[str, str]) -> Server:
    port = free_port()
    url = f"http://{HOST}:{port}/metrics"
    return Server(
        [*HAULSIGHT, "worker", "--metrics-port", port], log, lambda: answers(url), url, env
    )
