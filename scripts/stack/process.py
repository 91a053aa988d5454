"""One server process that can be stopped, killed and started again."""

import os
import shutil
import signal
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

HOST = "127.0.0.1"
# Where `scripts/install-servers` puts what is not a Debian package.
TOOLS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "haulsight-servers"

_handed_out: set[int] = set()


class NotInstalledError(Exception):
    def __init__(self, program: str) -> None:
        super().__init__(f"{program} is not installed. Run scripts/install-servers.")


def program(name: str, *folders: Path) -> str:
    places = [*map(str, folders), str(TOOLS / "conda/bin"), os.environ.get("PATH", "")]
    if found := shutil.which(name, path=os.pathsep.join(places)):
        return found
    raise NotInstalledError(name)


def free_port() -> int:
    while True:
        with socket.create_server((HOST, 0)) as probe:
            port: int = probe.getsockname()[1]
        if port not in _handed_out:
            _handed_out.add(port)
            return port


def answers(url: str) -> bool:
    """Whether a GET of a loopback address succeeds."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(url, timeout=5):
            return True
    except OSError:
        return False


def succeeds(*command: str) -> bool:
    return subprocess.run(command, capture_output=True, timeout=30).returncode == 0


@dataclass
class Server:
    command: Sequence[object]
    log: Path
    is_ready: Callable[[], bool]
    url: str = ""
    env: Mapping[str, str] = field(default_factory=dict)
    user: str | None = None
    stop_signal: signal.Signals = signal.SIGTERM
    process: subprocess.Popen[bytes] | None = None

    def start(self, timeout_s: float = 240) -> "Server":
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                list(map(str, self.command)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.log.parent,
                env={**os.environ, **self.env},
                user=self.user,
                start_new_session=True,
            )
        deadline = time.monotonic() + timeout_s
        try:
            while not self.is_ready():
                if self.process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(
                        f"{self.command[0]} did not start:\n{self.log.read_text()[-3000:]}"
                    )
                time.sleep(0.1)
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self) -> None:
        if self.process and self.process.poll() is None:
            self.process.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(30)
        self.kill()

    def kill(self) -> None:
        """`kill -9`, with its children."""
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def __enter__(self) -> "Server":
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()
