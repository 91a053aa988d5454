"""Timing a call, or a command that prints one line for each file."""

import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

T = TypeVar("T")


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


def milliseconds(work: Callable[[T], object], inputs: Iterable[T]) -> list[float]:
    """The median and the 95th percentile."""
    taken = []
    for each in inputs:
        started = time.perf_counter()
        work(each)
        taken.append(1000 * (time.perf_counter() - started))
    found: list[float] = np.percentile(taken, [50, 95]).round(1).tolist()
    return found


def report(**figures: object) -> None:
    print(json.dumps(figures), flush=True)
