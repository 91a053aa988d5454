"""Every test in this folder runs against both forms of the service, as real processes."""

from uuid import uuid4

import pytest

from scripts.stack.service import at_scale, on_one_machine
from tests.service.api import Api

SETTINGS = {"lease_seconds": "4", "threads": "2", "webhook_networks": "127.0.0.1/32"}


@pytest.fixture(scope="session", params=["one_machine", "at_scale"])
def deployment(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "at_scale":
        running = at_scale(folder, workers=2, **SETTINGS)
    else:
        running = on_one_machine(folder, **SETTINGS)
    with running as started:
        yield started


@pytest.fixture(scope="session")
def api(deployment):
    with Api(deployment.url, deployment.create_key("admin")) as client:
        yield client


@pytest.fixture
def camera():
    """A name that no other test uses."""
    return f"cam-{uuid4().hex[:8]}"
