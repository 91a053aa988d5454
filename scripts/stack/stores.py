"""PostgreSQL, Redis and an S3 server."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from scripts.stack.process import HOST, Server, answers, free_port, program, succeeds


@contextmanager
def postgresql() -> Iterator[Server]:
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb, postgres, ready = (
        program(name, *debian) for name in ("initdb", "postgres", "pg_isready")
    )
    # PostgreSQL refuses to run as root, so it gets a folder that another user can reach.
    user = "nobody" if os.geteuid() == 0 else None
    port, password = free_port(), secrets.token_hex(16)
    with tempfile.TemporaryDirectory(prefix="haulsight-postgresql-") as name:
        folder = Path(name)
        (folder / "password").write_text(password)
        if user:
            for path in (folder, folder / "password"):
                shutil.chown(path, user)
        setup = [
            "-U",
            "haulsight",
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "--no-sync",
        ]
        subprocess.run(
            [initdb, "data", *setup], cwd=folder, user=user, check=True, capture_output=True
        )
        with Server(
            [postgres, "-D", "data", "-h", HOST, "-p", port, "-k", ""],
            folder / "log",
            lambda: succeeds(ready, "-h", HOST, "-p", str(port)),
            f"postgresql://haulsight:{password}@{HOST}:{port}/postgres",
            user=user,
            stop_signal=signal.SIGINT,  # SIGTERM would wait for every client to leave
        ) as server:
            yield server


@contextmanager
def database_url(use_postgresql: bool) -> Iterator[str]:
    """Of a new PostgreSQL server, or blank for SQLite."""
    with postgresql() if use_postgresql else nullcontext() as server:
        yield server.url if server else ""


def redis(folder: Path) -> Server:
    """It keeps nothing on disk, so killing it loses every message."""
    port, password, client = free_port(), secrets.token_hex(16), program("redis-cli")
    return Server(
        [
            program("redis-server"),
            "--bind",
            HOST,
            "--port",
            port,
            "--save",
            "",
            "--requirepass",
            password,
        ],
        folder / "redis.log",
        lambda: succeeds(client, "-h", HOST, "-p", str(port), "ping"),
        f"redis://:{password}@{HOST}:{port}/0",
    )


def s3(folder: Path) -> Server:
    """SeaweedFS. Its `env` holds what an S3 client needs to reach it."""
    ports = {
        f"{part}.port{protocol}": free_port()
        for part in ("master", "volume", "filer", "s3")
        for protocol in ("", ".grpc")
    }
    url = f"http://{HOST}:{ports['s3.port']}"
    (folder / "s3").mkdir()
    return Server(
        [
            *(
                program("weed"),
                "server",
                "-s3",
                f"-ip={HOST}",
                f"-ip.bind={HOST}",
                f"-dir={folder / 's3'}",
            ),
            *(
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=256",
                "-volume.preStopSeconds=0",
            ),
            *(f"-{name}={port}" for name, port in ports.items()),
            "-s3.port.iceberg=0",
        ],
        folder / "s3.log",
        lambda: answers(f"{url}/healthz"),
        url,
        env={
            "AWS_ENDPOINT_URL": url,
            "AWS_ACCESS_KEY_ID": "haulsight",
            "AWS_SECRET_ACCESS_KEY": secrets.token_hex(16),
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        },
        stop_signal=signal.SIGKILL,
    )
