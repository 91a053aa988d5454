"""Timing a command that prints one line for each file."""

import os
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Run:
    lines: list[bytes]
    arrivals: list[float]  # of each line, in seconds from the start
    peak_mb: int

    @property
    def per_second(self) -> float:
        """Without the start-up, which ends with the first line."""
        return (len(self.lines) - 1) / (self.arrivals[-1] - self.arrivals[0])


def time_command(command: list[str]) -> Run:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        timed = [(line, time.perf_counter() - started) for line in process.stdout or ()]
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{shlex.join(command[:5])} ... failed")
    return Run([line for line, _ in timed], [at for _, at in timed], usage.ru_maxrss // 1024)


def time_scan(arguments: list[str]) -> Run:
    return time_command([sys.executable, "-m", "haulsight", "scan", "--json", *arguments])
