from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from tests.clips import crossing, road_with, write_clip
from tests.scenes import encoded, truck_jpeg
from tests.service.api import companies, eventually, ok, refused


@pytest.fixture
def clip(tmp_path):
    return lambda frames, **options: write_clip(tmp_path / "a.mp4", frames, **options).read_bytes()


def counts(api, camera):
    rows = api.everything("/v1/reports/counts", camera=camera, group_by="company")
    return {row["company"]: row["count"] for row in rows}


def test_a_clip_becomes_a_timed_sighting(api, camera, clip):
    ok(api.post("/v1/cameras", json={"name": camera, "directions": {"right": "northbound"}}), 201)
    content = clip([road_with()] * 20 + crossing("WERNER"))
    job = api.analyse(content, to="clips", camera=camera, captured_at="2027-01-02T08:00:00Z")
    (sighting,) = job["sightings"]
    assert (job["kind"], job["duration_s"], companies(job)) == ("clip", 4.6, ["Werner Enterprises"])
    assert (sighting["direction"], sighting["direction_name"]) == ("right", "northbound")
    assert 2 <= sighting["start_s"] < 3 < 4 < sighting["end_s"]
    assert sighting["seen_at"].startswith("2027-01-02T08:00:02")
    assert all(api.get(path).content.startswith(b"\xff\xd8") for path in sighting["pictures"])
    assert "road.jpg: cut off" in refused(api.upload(content[:3000], to="clips"), 422)


def test_a_truck_that_spans_two_clips_counts_once_in_either_order(api, camera, clip):
    frames = crossing("WERNER")
    for part, time in [
        (frames[14:], "08:00:01.4"),
        (frames[:14], "08:00:00"),
        (frames, "08:00:03"),
    ]:
        api.analyse(clip(part), to="clips", camera=camera, captured_at=f"2027-01-02T{time}Z")
    assert len(api.everything("/v1/sightings", camera=camera)) == 3
    assert counts(api, camera) == {"Werner Enterprises": 2}


def test_a_burst_of_frames_counts_once_under_its_best_name(api, camera):
    def send(shot):
        seconds, lettering, left = shot
        frame = encoded(Image.fromarray(road_with((lettering, left))))
        return api.analyse(frame, camera=camera, captured_at=f"2027-01-02T08:00:{seconds:04.1f}Z")

    shots = [(0, None, 10), (0.5, "WERNER", 130), (1, None, 250), (4, None, 10), (30, None, 10)]
    with ThreadPoolExecutor(5) as pool:
        jobs = list(pool.map(send, shots))
    assert counts(api, camera) == {"Werner Enterprises": 1, None: 2}
    ok(api.delete(f"/v1/jobs/{jobs[1]['id']}"), 204)
    assert counts(api, camera) == {None: 3}


def test_a_cameras_mask_applies_to_frames(api, camera):
    band = [[0, 0.44], [1, 0.44], [1, 0.6], [0, 0.6]]
    ok(api.post("/v1/cameras", json={"name": camera, "masks": [band]}), 201)
    assert companies(api.analyse(truck_jpeg("WERNER"), camera=camera)) == []


def test_long_clips_show_progress_keep_their_lease_and_hold_up_no_frame(api, camera, clip):
    content = clip(crossing(None) * 12)
    jobs = [ok(api.upload(content, to="clips", camera=camera), 202)["id"] for _ in range(3)]

    def states():
        return [ok(api.get(f"/v1/jobs/{job}")) for job in jobs]

    eventually(lambda: any(0.2 < job["progress"] < 1 for job in states()))
    api.analyse(truck_jpeg())
    assert states()[-1]["status"] != "done"
    for job in jobs[1:]:
        ok(api.delete(f"/v1/jobs/{job}"), 204)
    del jobs[1:]
    eventually(lambda: states()[0]["status"] == "done")
    assert counts(api, camera) == {None: 12}
