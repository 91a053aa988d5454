"""What an operator meets on one machine: a second server, a full disk, the doctor."""

import os
import resource

import pytest

from scripts.stack.service import on_one_machine
from tests.scenes import truck_jpeg
from tests.service.api import Api, companies, ok, refused


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with on_one_machine(tmp_path_factory.mktemp("operating")) as deployment:
        yield deployment


def test_a_second_server_on_one_folder_is_refused(running, haulsight):
    second = haulsight("serve", "--port", 0, env=os.environ | running.env)
    assert (second.returncode, "another `haulsight serve`" in second.stderr) == (1, True)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_refuses_uploads_and_loses_nothing(running):
    """A limit on file size makes every write fail, as a full disk would."""
    pid, unlimited = running.servers["gateway"].process.pid, resource.RLIM_INFINITY
    with Api(running.url, running.create_key("admin")) as api:
        before = api.analyse(truck_jpeg("WERNER"))
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, unlimited))
        try:
            for content in (truck_jpeg("WERNER"), truck_jpeg("WERNER") + bytes(3_000_000)):
                refused(api.upload(content), 503)
            assert "media" in refused(api.get("/readyz"), 503)
        finally:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        assert "could not be stored" in refused(api.get("/readyz"), 503)
        assert companies(api.analyse(truck_jpeg("WERNER"))) == companies(before)
        assert ok(api.get("/readyz"))["status"] == "ok"
        assert len(api.everything("/v1/jobs")) == 2


def test_the_doctor_says_what_to_do(running, haulsight):
    assert haulsight("doctor", env=os.environ | running.env).returncode == 0
    ill = haulsight("doctor", env=os.environ | running.env | {"HAULSIGHT_BROKER_URL": "amqp:"})
    assert (ill.returncode, "Start Redis" in ill.stdout) == (1, True)
