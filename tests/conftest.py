import os
import subprocess
import sys

import pytest
from hypothesis import settings as hypothesis_settings

from haulsight.catalog.folder import STARTER, index_catalog, read_catalog
from haulsight.demo.scene import write_demo
from haulsight.inference.backends import open_runner
from haulsight.settings import Settings
from scripts.stack.process import NotInstalledError

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

# A developer's shell may point at real servers. The tests start their own.
for variable in ("DATABASE_URL", "BROKER_URL", "TRITON_URL", "MEDIA_URL", "URL", "API_KEY"):
    os.environ.pop(f"HAULSIGHT_{variable}", None)


def pytest_addoption(parser):
    parser.addoption("--in-flight", type=int, default=12, help="uploads waiting at each fault")
    parser.addoption("--fuzz-examples", default="8", help="generated requests for each route")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A test that needs a server which is not installed is skipped, except in CI."""
    report = yield
    if call.excinfo and call.excinfo.errisinstance(NotInstalledError) and not os.environ.get("CI"):
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, str(call.excinfo.value))
    return report


@pytest.fixture(scope="session")
def runner():
    return open_runner(Settings())


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's frame and catalog folder."""
    return write_demo(tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="session")
def demo_index(demo, runner):
    return index_catalog(read_catalog(demo[1]), runner, Settings())


@pytest.fixture(scope="session")
def starter_index(runner):
    return index_catalog(read_catalog(STARTER), runner, Settings())


@pytest.fixture(scope="session")
def haulsight():
    """Runs the command in a process of its own."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "haulsight", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)

    return run
