"""A camera on loopback with a self-signed certificate."""

import socket
import ssl
import subprocess
import threading
from contextlib import suppress

import pytest

from haulsight.client.spool import Spool
from haulsight.client.stream import follow_stream, tls_options
from scripts.stack.process import HOST, program


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("camera") / "camera.pem"
    request = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    )
    command = [
        program("openssl"),
        *request.split(),
        "-keyout",
        path.with_suffix(".key"),
        "-out",
        path,
    ]
    subprocess.run(command, check=True, capture_output=True)
    return path


@pytest.mark.parametrize("scheme", ["https", "rtsps"])
@pytest.mark.parametrize(("trusted", "trust_any"), [(False, False), (True, False), (False, True)])
def test_only_a_trusted_camera_is_spoken_to(
    certificate, tmp_path, monkeypatch, scheme, trusted, trust_any
):
    monkeypatch.setenv("no_proxy", "*")
    context, stopping, heard = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), threading.Event(), []
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))

    def camera(listener):
        with suppress(OSError), listener.accept()[0] as plain:
            stopping.set()
            with context.wrap_socket(plain, server_side=True) as connection:
                heard.append(connection.recv(100))
        stopping.set()

    with socket.create_server((HOST, 0)) as listener:
        listener.settimeout(20)
        (serving := threading.Thread(target=camera, args=[listener])).start()
        url = f"{scheme}://localhost:{listener.getsockname()[1]}/stream"
        follow_stream(
            url, tls_options(trusted and certificate, trust_any), Spool(tmp_path), stopping
        )
        serving.join()
    assert any(heard) == (trusted or trust_any)
