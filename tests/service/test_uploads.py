import io
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import httpx2
import pytest
from PIL import Image

from tests.scenes import encoded, truck_jpeg
from tests.service.api import companies, eventually, ok, refused

BLANK = Image.new("RGB", (64, 48), "grey")


def test_a_frame_becomes_a_sighting(api, camera):
    sent = api.upload(
        truck_jpeg("Frito-Lay"), camera=camera, captured_at="2027-01-02T08:15:00-05:00"
    )
    assert ok(sent, 202)["status"] == "queued"
    eventually(lambda: ok(api.get(sent.headers["location"]))["status"] == "done")
    job = ok(api.get(sent.headers["location"]))
    assert (job["progress"], job["error"], job["width"], companies(job)) == (
        1,
        None,
        1280,
        ["Frito-Lay"],
    )
    (sighting,) = job["sightings"]
    assert (sighting["job_id"], sighting["camera"]) == (job["id"], camera)
    assert (sighting["seen_at"], sighting["commodity"]["sctg"]) == ("2027-01-02T13:15:00Z", "07")
    assert api.everything("/v1/sightings", camera=camera) == [sighting]
    pictures = [api.get(path).content for path in sighting["pictures"]]
    assert Image.open(io.BytesIO(pictures[0])).width == 480
    assert sum(map(len, pictures)) < 60_000


def test_an_idempotency_key_makes_one_job_even_in_a_race(api, camera):
    with ThreadPoolExecutor(6) as pool:
        answers = pool.map(lambda _: api.upload(encoded(BLANK), key="1", camera=camera), range(6))
        (job_id,) = {ok(answer, 202)["id"] for answer in answers}
    assert [job["id"] for job in api.everything("/v1/jobs", camera=camera)] == [job_id]
    assert "another file" in refused(api.upload(truck_jpeg(), key="1", camera=camera), 422)
    assert ok(api.upload(encoded(BLANK), key="1", camera=f"{camera}b"), 202)["id"] != job_id


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"hello", "not an image"), (truck_jpeg()[:9000], "cut off")],
    ids=["empty", "text", "cut"],
)
def test_an_unreadable_file_is_refused_and_not_stored(api, camera, content, cause):
    detail = refused(api.upload(content, camera=camera), 422)
    assert detail.startswith("road.jpg: ")
    assert cause in detail
    assert api.everything("/v1/jobs", camera=camera) == []


def test_where_an_uploads_time_comes_from(api, camera):
    ok(api.post("/v1/cameras", json={"name": camera, "time_zone": "America/Chicago"}), 201)
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "2026:07:04 10:00:00"
    dated = encoded(BLANK, exif=exif)

    def time_of(content, **fields):
        job = ok(api.upload(content, camera=camera.upper(), **fields), 202)
        return job["time_source"], job["captured_at"]

    assert time_of(dated, captured_at="2027-01-02 08:00") == ("captured_at", "2027-01-02T14:00:00Z")
    assert time_of(dated, captured_at="") == ("file", "2026-07-04T15:00:00Z")
    source, time = time_of(encoded(BLANK))
    assert source == "arrival"
    assert datetime.now(UTC) - datetime.fromisoformat(time) < timedelta(minutes=1)
    assert "captured_at" in refused(api.upload(dated, captured_at="01/02/2027"), 422)


def test_setting_a_cameras_zone_corrects_its_past_uploads(api, camera):
    api.analyse(truck_jpeg(), camera=camera, captured_at="2027-01-02T08:00:00")
    (found,) = (each for each in api.everything("/v1/cameras") if each["name"] == camera)
    path = f"/v1/cameras/{found['id']}"
    assert "time_zone" in refused(api.patch(path, json={"time_zone": "Mars/Olympus"}), 422)
    assert (
        ok(api.patch(path, json={"time_zone": "America/Denver", "latitude": 39.7}))["latitude"]
        == 39.7
    )
    assert [each["seen_at"] for each in api.everything("/v1/sightings", camera=camera)] == [
        "2027-01-02T15:00:00Z"
    ]
    refused(api.delete(path), 409)


def test_deleting_a_job_removes_all_of_it(api, camera):
    job = api.analyse(truck_jpeg(), camera=camera)
    ok(api.delete(f"/v1/jobs/{job['id']}"), 204)
    refused(api.get(f"/v1/jobs/{job['id']}"), 404)
    refused(api.get(job["sightings"][0]["pictures"][0]), 404)
    assert api.everything("/v1/reports/counts", camera=camera) == [{"count": 0}]


def test_send_resumes_without_doubles(api, deployment, haulsight, camera, tmp_path):
    def send():
        done = haulsight(
            "send",
            tmp_path,
            "--url",
            deployment.url,
            "--key",
            api.key,
            "--camera",
            camera,
            "--json",
        )
        return done.returncode, [
            json.loads(line).get("already_sent") for line in done.stdout.splitlines()
        ]

    BLANK.save(tmp_path / "a.png")
    assert send() == (0, [False])
    BLANK.save(tmp_path / "b.jpg")
    (tmp_path / "c.jpg").write_text("broken")
    assert send() == (1, [True, False, None])
    assert len(api.everything("/v1/jobs", camera=camera, limit=1)) == 2


def test_metrics_and_logs(api, deployment, camera):
    job = api.analyse(encoded(BLANK), camera=camera)
    assert f'last_upload_timestamp_seconds{{camera="{camera}"}}' in api.get("/metrics").text
    public = httpx2.get(f"{deployment.url}/metrics").text
    assert 'haulsight_queue_age_seconds{kind="frame"}' in public
    assert camera not in public
    workers = [server for name, server in deployment.servers.items() if name.startswith("worker")]
    timings = public + "".join(httpx2.get(worker.url).text for worker in workers)
    assert 'haulsight_stage_seconds_count{stage="truck_detector"}' in timings

    def events():
        logs = "".join(
            server.log.read_text() for server in [deployment.servers["gateway"], *workers]
        )
        return {json.loads(line)["event"] for line in logs.splitlines() if job["id"] in line}

    assert eventually(lambda: events() == {"upload stored", "job done"})
