import re
import socket

import httpx2
import pytest

from haulsight.gateway.access import OPENED
from tests.service.api import Api, ok, refused


def operations(api):
    paths = ok(api.get("/openapi.json"))["paths"]
    return {(method.upper(), path): each for path in paths for method, each in paths[path].items()}


def test_each_route_admits_exactly_its_roles(api):
    described = operations(api)
    assert {tuple(route.split()) for route in OPENED} - set(described) == {("GET", "/openapi.json")}
    keys = {
        role: ok(api.post("/v1/keys", json={"role": role}), 201)["key"]
        for role in ("ingest", "read")
    }
    for (method, path), operation in described.items():
        allowed = operation.get("x-roles")
        assert bool(allowed) == path.startswith("/v1")
        if method != "GET" and path not in ("/v1/frames", "/v1/clips", "/v1/session"):
            assert allowed == ["admin"]
        for role, key in [*keys.items(), ("stranger", "hs_wrong")]:
            address = re.sub(r"\{\w+\}", "987654", path)
            status = api.request(
                method, address, headers={"Authorization": f"Bearer {key}"}
            ).status_code
            if not allowed or role in allowed:
                assert status in (200, 204, 404, 422), (method, path, role)
            else:
                assert status == (401 if role == "stranger" else 403), (method, path, role)


def test_an_unlisted_path_is_closed(deployment):
    assert "API key" in refused(httpx2.get(f"{deployment.url}/v1/something-new"), 401)


def test_a_revoked_key_stops_at_once_and_is_never_shown_again(api, deployment):
    made = ok(api.post("/v1/keys", json={"role": "read", "name": "planning"}), 201)
    with Api(deployment.url, made["key"]) as reader:
        ok(reader.get("/v1/sightings"))
        ok(api.delete(f"/v1/keys/{made['id']}"), 204)
        refused(reader.get("/v1/sightings"), 401)
    assert made["key"] not in api.get("/v1/keys").text + api.get("/v1/audit").text
    latest = ok(api.get("/v1/audit"))["items"][0]
    assert (latest["action"], latest["details"]["name"]) == ("key.revoke", "planning")


@pytest.mark.parametrize(("signed", "status"), [(True, b"413"), (False, b"401")])
def test_refusals_come_before_the_body(api, signed, status):
    key = api.key if signed else ""
    with socket.create_connection((api.base_url.host, api.base_url.port), timeout=10) as connection:
        head = f"POST /v1/frames HTTP/1.1\r\nHost: h\r\nAuthorization: Bearer {key}\r\n"
        connection.sendall(f"{head}Content-Length: 9000000000\r\n\r\n".encode())
        assert connection.recv(100).split()[1] == status


def test_a_body_of_unstated_length_is_cut_off_at_the_limit(api):
    chunks = (b" " * 100_000 for _ in range(11))
    answer = api.post("/v1/logos", content=chunks, headers={"Content-Type": "application/json"})
    assert "1,000,000 bytes" in refused(answer, 413)


def test_the_first_start_on_one_machine_shows_a_working_admin_key(deployment):
    shown = re.findall(r"hs_\S+", deployment.servers["gateway"].log.read_text())
    assert len(shown) == (0 if "redis" in deployment.servers else 1)
    for key in shown:
        with Api(deployment.url, key) as admin:
            ok(admin.get("/v1/keys"))


def test_a_cookie_reads_but_writes_only_from_our_own_page(api, deployment):
    made = ok(api.post("/v1/keys", json={"role": "admin"}), 201)
    with httpx2.Client(base_url=deployment.url) as browser:
        signed = browser.post("/v1/session", headers={"Authorization": f"Bearer {made['key']}"})
        assert made["key"] not in signed.headers["set-cookie"]
        ok(browser.get("/v1/keys"))
        refused(browser.delete(f"/v1/keys/{made['id']}"), 401)
        ok(browser.delete(f"/v1/keys/{made['id']}", headers={"X-Requested-With": "page"}), 204)
        refused(browser.get("/v1/keys"), 401)


def test_deep_json_is_refused(api):
    nested = "[" * 100_000 + "]" * 100_000
    assert refused(
        api.post("/v1/logos", content=nested, headers={"Content-Type": "application/json"}), 400
    )
