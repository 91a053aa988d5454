"""`haulsight watch` between stream servers and a gateway that the tests start on loopback."""

import json
import socket
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av
import pytest
from PIL import Image

from haulsight.client.drop_folder import DropFolder
from haulsight.client.gateway import Gateway
from haulsight.client.stream import without_secrets
from scripts.stack.process import HOST, Server, free_port, program
from scripts.stack.service import HAULSIGHT, on_one_machine
from tests.clips import RATE, crossing, road_with, write_clip
from tests.scenes import encoded
from tests.service.api import Api, eventually

PASSWORD = "s3cret-word"
ONE_TRUCK = [road_with()] * 25 + crossing("WERNER") + [road_with()] * 35


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    with on_one_machine(tmp_path_factory.mktemp("gateway")) as running:
        yield running


@pytest.fixture(scope="module")
def api(deployment):
    with Api(deployment.url, deployment.create_key("admin")) as client:
        yield client


@pytest.fixture
def watch(deployment, api, tmp_path):
    def start(source, camera):
        command = [
            *HAULSIGHT,
            "watch",
            source,
            "--url",
            deployment.url,
            "--camera",
            camera,
            "--spool",
            tmp_path / "spool",
        ]
        return Server(
            command, tmp_path / "watch.log", lambda: True, env={"HAULSIGHT_API_KEY": api.key}
        )

    return start


def werners(api, camera):
    return api.everything("/v1/reports/counts", camera=camera, company="Werner Enterprises")[0][
        "count"
    ]


@contextmanager
def http_camera(connections):
    """Serves Motion JPEG: the next list of frames for each connection, and then refusals."""

    class Camera(BaseHTTPRequestHandler):
        def do_GET(self):
            if "Authorization" not in self.headers or not connections:
                self.send_response(401)
                self.send_header("WWW-Authenticate", 'Basic realm="camera"')
                self.end_headers()
                return
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(OSError):
                for frame in connections.pop(0):
                    jpeg = encoded(Image.fromarray(frame))
                    head = "--frame\r\nContent-Type: image/jpeg\r\n"
                    head += f"Content-Length: {len(jpeg)}\r\n\r\n"
                    self.wfile.write(head.encode() + jpeg + b"\r\n")
                    time.sleep(1 / RATE)

    with ThreadingHTTPServer((HOST, 0), Camera) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://viewer:{PASSWORD}@{HOST}:{server.server_port}/video?token={PASSWORD}"
        server.shutdown()


def test_an_http_camera_that_drops_while_the_gateway_is_away(watch, deployment, api, tmp_path):
    deployment.servers["gateway"].stop()
    with http_camera([[road_with()] * 10, ONE_TRUCK]) as url, watch(url, "http") as agent:
        eventually(lambda: list(tmp_path.glob("spool/*.mkv")) and "401" in agent.log.read_text())
        agent.kill()
        agent.start()
        deployment.servers["gateway"].start()
        eventually(lambda: werners(api, "http") == 1)
    (job,) = api.everything("/v1/jobs", camera="http")
    assert 2.5 < job["duration_s"] < len(ONE_TRUCK) / RATE - 1
    assert not list(tmp_path.glob("spool/*.mkv"))
    assert agent.process.returncode == 0
    assert PASSWORD not in agent.log.read_text()


def test_an_rtsp_camera(watch, api, tmp_path):
    port = free_port()
    (tmp_path / "rtsp.yml").write_text(
        f"rtspAddress: {HOST}:{port}\nrtspTransports: [tcp]\npaths: {{road: {{}}}}\n"
        + "".join(f"{protocol}: no\n" for protocol in ("rtmp", "hls", "webrtc", "srt"))
    )
    url = f"rtsp://{HOST}:{port}/road"
    clip = write_clip(tmp_path / "a.mp4", [road_with()] * 50 + ONE_TRUCK)

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex((HOST, port)) == 0

    with (
        Server([program("mediamtx"), "rtsp.yml"], tmp_path / "rtsp.log", listening),
        watch(url, "rtsp") as agent,
    ):
        eventually(lambda: "reconnecting" in agent.log.read_text())
        with (
            av.open(clip) as source,
            av.open(url, "w", "rtsp", {"rtsp_transport": "tcp"}) as camera,
        ):
            stream = camera.add_stream_from_template(source.streams.video[0])
            for packet in source.demux():
                if packet.size:
                    packet.stream = stream
                    camera.mux(packet)
                    time.sleep(1 / RATE)
        eventually(lambda: werners(api, "rtsp") == 1)
    assert len(api.everything("/v1/jobs", camera="rtsp")) == 1


def test_a_drop_folder_sends_what_moved_once(watch, api, tmp_path):
    folder = tmp_path / "drop"
    folder.mkdir()

    def names():
        return sorted(job["file_name"] for job in api.everything("/v1/jobs", camera="drop"))

    Image.fromarray(road_with()).save(folder / "1.jpg")
    Image.fromarray(road_with()).save(folder / "2.jpg", quality=60)
    (folder / "3.jpg").write_text("broken")
    with watch(folder, "drop") as agent:
        eventually(lambda: "3.jpg" in agent.log.read_text())
    Image.fromarray(road_with(("WERNER", 100))).save(folder / "4.jpg")
    with watch(folder, "drop") as agent:
        eventually(lambda: werners(api, "drop"))
    assert names() == ["1.jpg", "4.jpg"]
    assert agent.log.read_text().count('"sent"') == 2
    assert len(list(folder.iterdir())) == 4


@pytest.mark.parametrize(
    "url", ["rtsp://u:p@ss/w#rd@cam:554/a", "rtsp://cam:554/user=u&password=p"]
)
def test_only_a_cameras_host_is_logged(url):
    assert without_secrets(url) == "rtsp://cam:554"


def test_the_ledger_forgets_files_that_the_camera_has_cleared(api, tmp_path):
    ledger, photo = tmp_path / "sent.jsonl", tmp_path / "a.jpg"
    Image.fromarray(road_with()).save(photo)
    kept = json.dumps([str(photo), photo.stat().st_size, photo.stat().st_mtime_ns])
    ledger.write_text("\n".join([kept, *map(str, range(2000))]))
    assert not DropFolder(tmp_path, ledger).send_oldest(Gateway(str(api.base_url), api.key, 0), "a")
    assert ledger.read_text().splitlines() == [kept]
