"""`pytest tests/service/test_faults.py --in-flight 200` runs these under a full load."""

import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import httpx2

from tests.scenes import encoded, truck_scene
from tests.service.api import eventually, ok

FRAME = encoded(truck_scene().reduce(4))


def insist(api, camera):
    """Upload as a camera would: again with the same key until it is accepted."""
    key = uuid4().hex

    def attempt():
        try:
            answer = api.upload(FRAME, key=key, camera=camera)
        except httpx2.TransportError:
            return None
        return answer.status_code != 503 and ok(answer, 202)["id"]

    return eventually(attempt)


def test_no_job_is_lost_or_counted_twice(api, deployment, camera, request):
    in_flight, accepted = request.config.getoption("--in-flight"), []

    def statuses():
        return Counter(
            job["status"] for job in api.everything("/v1/jobs", camera=camera, limit=1000)
        )

    with ThreadPoolExecutor(4) as pool:
        for name, server in deployment.servers.items():
            while (missing := in_flight - statuses()["queued"]) > 0:
                accepted += pool.map(lambda _: insist(api, camera), range(missing + 4))
            eventually(lambda: statuses()["running"])
            during = [pool.submit(insist, api, camera) for _ in range(4)]
            server.stop() if name in ("postgresql", "s3") else server.kill()
            time.sleep(1)
            server.start()
            accepted += [upload.result() for upload in during]

    eventually(lambda: statuses().keys() <= {"done", "failed"}, timeout_s=60 + 2 * len(accepted))
    assert statuses() == {"done": len(accepted)}
    sightings = api.everything("/v1/sightings", camera=camera, limit=1000)
    assert sorted(sighting["job_id"] for sighting in sightings) == sorted(accepted)
    assert ok(api.get("/readyz"))["status"] == "ok"


def test_sigterm_leaves_no_job_half_done(api, deployment, camera):
    runners = [name for name in deployment.servers if name.startswith("worker")] or ["gateway"]
    for _ in range(8):
        insist(api, camera)
    for server in map(deployment.servers.get, runners):
        before = len(server.log.read_text())
        server.stop()
        assert server.process.returncode in (0, -signal.SIGTERM)
        assert "Traceback" not in server.log.read_text()[before:]
        server.start()
    eventually(lambda: len(api.everything("/v1/sightings", camera=camera)) == 8)
    log = deployment.servers["gateway"].log.read_text().splitlines()
    jobs = [job["id"] for job in api.everything("/v1/jobs", camera=camera)]
    assert not [
        line for line in log if "lease ran out" in line and any(job in line for job in jobs)
    ]
