"""Schemathesis on our own OpenAPI, against a service of its own, since it changes everything."""

import subprocess
import sys
from pathlib import Path

import pytest

from scripts.stack import stores
from scripts.stack.service import on_one_machine


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    if request.param == "sqlite":
        yield ""
    else:
        with stores.postgresql() as server:
            yield server.url


def test_no_request_gets_a_5xx(tmp_path, database_url, request):
    with on_one_machine(tmp_path, database_url=database_url) as running:
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{running.url}/openapi.json",
        ]
        options = [
            *("--header", f"Authorization: Bearer {running.create_key('admin')}"),
            *("--checks", "not_a_server_error", "--phases", "examples,fuzzing", "--seed", "0"),
            *("--max-examples", request.config.getoption("--fuzz-examples")),
            # Invented URLs would be looked up and called, and revoking the key would end the run.
            *("--exclude-name", "POST /v1/webhooks", "--exclude-name", "DELETE /v1/keys/{key_id}"),
            *("--suppress-health-check", "all"),
        ]
        done = subprocess.run([*command, *options], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout[-6000:]
