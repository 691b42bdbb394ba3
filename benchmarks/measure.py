"""Time a call, or a whole process with its peak memory."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")

CUTLINE = Path(sys.executable).with_name("cutline")
MOST_RUNS = 5
PATIENCE_SECONDS = 2.0

# A child inherits its parent's peak memory, so a small process stands between the benchmark and the measured one.
_LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
output = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True, check=True).stdout
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([output, time.perf_counter() - start, peak, usage.ru_utime + usage.ru_stime]))
"""


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    peak_bytes: int
    processor_seconds: float


def timed(work: Callable[[], Result], most_runs: int = MOST_RUNS) -> tuple[float, Result]:
    """The median seconds, and the last result. Slow work is repeated less, or not at all."""
    times: list[float] = []
    while True:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if len(times) == most_runs or sum(times) > PATIENCE_SECONDS:
            return statistics.median(times), result


def run_process(*command: object) -> Finished:
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    finished = subprocess.run(launch, stdout=subprocess.PIPE, check=False)
    require(finished.returncode == 0, f"{command} failed")
    return Finished(*json.loads(finished.stdout))


def require(holds: object, fault: str) -> None:
    """The time of a wrong answer is worth nothing."""
    if not holds:
        raise RuntimeError(fault)
