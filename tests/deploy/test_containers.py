import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.stack.process import program

ROOT = Path(__file__).parents[2]


def compose(*files, **env):
    command = [
        program("docker-compose"),
        f"--env-file={os.devnull}",
        *(f"--file={name}" for name in files),
    ]
    return subprocess.run(
        [*command, "config", "--format=json"], cwd=ROOT, env=env, capture_output=True, text=True
    )


@pytest.mark.parametrize("gpu", [False, True])
def test_compose_publishes_only_the_gateway(gpu):
    done = compose(
        "docker-compose.yml",
        *["docker-compose.gpu.yml"] * gpu,
        POSTGRES_PASSWORD="a",
        REDIS_PASSWORD="b",
    )
    assert done.returncode == 0, done.stderr
    services = json.loads(done.stdout)["services"]
    published = {
        name: each["ports"][0]["host_ip"] for name, each in services.items() if "ports" in each
    }
    assert published == {"gateway": "127.0.0.1"}
    assert ("--model-config-name=cpu" in services["triton"]["command"]) != gpu


def test_compose_has_no_default_password():
    done = compose("docker-compose.yml")
    assert done.returncode != 0
    assert "set it in .env" in done.stderr


def test_the_dockerfile_passes_hadolint():
    hadolint = program("hadolint", Path(sys.executable).parent)
    done = subprocess.run([hadolint, ROOT / "Dockerfile"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
