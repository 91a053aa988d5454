"""The soak's faults: each part killed in turn, and the disk filled."""

import os
import random
import shutil
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import httpx2

from scripts.stack.process import Server

BETWEEN_FAULTS_S = 15, 45
FULL_FOR_S = 10
# What /readyz must say of each part while it is away.
OWNED_UP = {
    "postgresql": "database",
    "s3": "media",
    "redis": '"broker":"down"',
    "triton": '"triton":"down"',
}


class Faults:
    def __init__(
        self,
        servers: Mapping[str, Server],
        api: httpx2.Client,
        disk: Path | None,
        upload: Callable[[], httpx2.Response],
    ) -> None:
        self._servers, self._api, self._disk, self._upload = servers, api, disk, upload
        self.caused, self.untrue = Counter[str](), list[str]()
        self.memory: list[dict[str, int]] = []

    def cause(self, chance: random.Random, ended: threading.Event) -> None:
        every, names = [*self._servers, *["disk"] * bool(self._disk)], list[str]()
        while not ended.wait(chance.uniform(*BETWEEN_FAULTS_S)):
            self._revive()
            self.memory.append({name: _resident_mb(each) for name, each in self._servers.items()})
            names = names or chance.sample(every, len(every))
            name = names.pop()
            if name == "disk":
                self._fill_disk()
            else:
                self._take_away(name, chance.uniform(0, 3))
            self._revive()
            self.caused[name] += 1

    def _take_away(self, name: str, seconds: float) -> None:
        server = self._servers[name]
        server.stop() if name in ("postgresql", "s3") else server.kill()
        if name in OWNED_UP and OWNED_UP[name] not in self._readiness(name):
            self.untrue.append(name)
        time.sleep(seconds)

    def _readiness(self, away: str) -> str:
        """A refusal from the fault before may still be the answer for a few seconds."""
        for _ in range(10):
            if OWNED_UP[away] in (text := self._api.get("/readyz").text):
                break
            time.sleep(1)
        return text

    def _fill_disk(self) -> None:
        assert self._disk
        ballast, refused = self._disk / "ballast", 0
        try:
            for _ in range(FULL_FOR_S):
                with ballast.open("ab", buffering=0) as file, suppress(OSError):
                    os.posix_fallocate(
                        file.fileno(), file.tell(), shutil.disk_usage(self._disk).free
                    )
                if self._upload().status_code == httpx2.codes.SERVICE_UNAVAILABLE:
                    refused += 1
                    if self._api.get("/readyz").is_success:
                        self.untrue.append("disk")
                time.sleep(1)
        finally:
            ballast.unlink()
        self.caused["uploads refused on a full disk"] += refused

    def _revive(self) -> None:
        """As a supervisor would. PostgreSQL stops by itself when its log cannot grow."""
        for server in self._servers.values():
            if server.process and server.process.poll() is not None:
                server.start()


def _resident_mb(server: Server) -> int:
    assert server.process
    return int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1]) // 256
