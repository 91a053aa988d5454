"""What other systems get: exports and webhooks."""

import csv
import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pyarrow.parquet
import pytest
from standardwebhooks import Webhook

from tests.scenes import truck_jpeg
from tests.service.api import eventually, ok, refused


@pytest.fixture
def receiver():
    """A server on loopback that fails its first request."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(
                (self.rfile.read(int(self.headers["content-length"])), dict(self.headers))
            )
            self.send_response(500 if len(received) == 1 else 204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/hook", received
        server.shutdown()


def test_webhooks_are_signed_retried_and_logged(api, receiver):
    url, received = receiver
    hook = ok(api.post("/v1/webhooks", json={"url": url, "companies": ["frito-lay"]}), 201)
    job, log = api.analyse(truck_jpeg("Frito-Lay")), f"/v1/webhooks/{hook['id']}/deliveries"
    eventually(lambda: [each["status"] for each in api.everything(log)] == ["delivered"] * 2)
    assert sorted(each["attempts"] for each in api.everything(log)) == [1, 2]
    messages = {
        each["type"]: each["data"]
        for each in (Webhook(hook["secret"]).verify(*one) for one in received)
    }
    assert messages == {"job.done": job, "company.seen": job["sightings"][0]}
    assert hook["secret"] not in api.get("/v1/webhooks").text + api.get("/v1/audit").text
    ok(api.delete(f"/v1/webhooks/{hook['id']}"), 204)


def test_a_private_target_is_refused_when_it_is_registered(api):
    """Nothing is connected to: registering only looks at the address."""
    assert "private" in refused(api.post("/v1/webhooks", json={"url": "http://10.0.0.1/"}), 422)


def test_exports_hold_the_same_rows_and_text_stays_text(api):
    camera = "=1+1"
    api.analyse(truck_jpeg("Frito-Lay"), camera=camera)
    text = api.get("/v1/exports/sightings.csv", params={"camera": camera}).content.decode(
        "utf-8-sig"
    )
    (row,) = csv.DictReader(io.StringIO(text))
    assert (row["camera"], row["company"], row["sctg"]) == ("'=1+1", "Frito-Lay", "07")
    content = api.get("/v1/exports/sightings.parquet", params={"camera": camera}).content
    (typed,) = pyarrow.parquet.read_table(io.BytesIO(content)).to_pylist()
    assert (typed["camera"], typed["id"], list(typed)) == (camera, int(row["id"]), list(row))
