"""The manifests against a real API server, which also checks their pod security."""

import json
import secrets
import signal
import subprocess
from pathlib import Path

import pytest

from scripts.stack.process import HOST, Server, answers, free_port, program, succeeds

K8S = Path(__file__).parents[2] / "k8s"


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    folder, token = tmp_path_factory.mktemp("kubernetes"), secrets.token_hex()
    clients, peers, port = (
        f"http://{HOST}:{free_port()}",
        f"http://{HOST}:{free_port()}",
        free_port(),
    )
    (folder / "tokens").write_text(f"{token},admin,1,system:masters\n")
    (folder / "config").touch()
    subprocess.run(["openssl", "genrsa", "-out", folder / "key"], check=True, capture_output=True)
    etcd = [
        *(program("etcd"), f"--listen-client-urls={clients}", f"--advertise-client-urls={clients}"),
        *(f"--listen-peer-urls={peers}", f"--initial-advertise-peer-urls={peers}"),
        f"--initial-cluster=default={peers}",
    ]
    api_server = [
        *(
            program("kube-apiserver"),
            f"--etcd-servers={clients}",
            "--cert-dir=.",
            "--token-auth-file=tokens",
        ),
        *(f"--bind-address={HOST}", f"--advertise-address={HOST}", f"--secure-port={port}"),
        *("--endpoint-reconciler-type=none", "--service-account-issuer=test"),
        *("--service-account-key-file=key", "--service-account-signing-key-file=key"),
    ]
    command = [
        *(program("kubectl"), f"--server=https://{HOST}:{port}", f"--token={token}"),
        *(
            f"--kubeconfig={folder / 'config'}",
            f"--cache-dir={folder}",
            "--insecure-skip-tls-verify",
        ),
    ]

    def run(*arguments):
        done = subprocess.run(
            [*command, "--warnings-as-errors", *arguments], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    with (
        Server(etcd, folder / "etcd.log", lambda: answers(f"{clients}/health")),
        Server(
            api_server,
            folder / "api.log",
            lambda: succeeds(*command, "get", "--raw=/readyz"),
            stop_signal=signal.SIGKILL,
        ),
    ):
        run("apply", "-f", K8S / "base/namespace.yaml")
        yield run


@pytest.mark.parametrize("overlay", ["gpu", "cpu"])
def test_the_api_server_accepts_the_overlay(kubectl, overlay):
    applied = kubectl(
        "apply",
        "--dry-run=server",
        "--validate=strict",
        "-o",
        "json",
        "-k",
        K8S / "overlays" / overlay,
    )
    items = json.loads(applied)["items"]
    assert "Secret" not in {item["kind"] for item in items}
    pods = {
        item["metadata"]["name"]: item["spec"]["template"]["spec"]
        for item in items
        if item["kind"] in ("Deployment", "Job")
    }
    assert set(pods) == {"gateway", "worker", "triton", "migrate"}
    limits = {name: pod["containers"][0]["resources"]["limits"] for name, pod in pods.items()}
    assert all("memory" in each for each in limits.values())
    assert ("nvidia.com/gpu" in limits["triton"]) == (overlay == "gpu")
