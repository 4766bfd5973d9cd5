"""Measuring whole processes, for the benchmarks in this folder."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).parents[2] / "shared"
CULTURESTAT = str(Path(sys.executable).with_name("culturestat"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    cpu_seconds: float = 0.0


def measure(*command: object, repeats: int = 1) -> Cost:
    """The median wall and CPU time and the largest resident memory of a command, which must succeed."""
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"failed: {command}")
        bytes_per_unit = 1 if sys.platform == "darwin" else 1024
        megabytes = usage.ru_maxrss * bytes_per_unit / 2**20
        costs.append(Cost(time.perf_counter() - start, megabytes, usage.ru_utime + usage.ru_stime))
    seconds, cpu_seconds = (
        statistics.median(each) for each in zip(*((c.seconds, c.cpu_seconds) for c in costs), strict=True)
    )
    return Cost(seconds, max(c.megabytes for c in costs), cpu_seconds)


def verdict(what: str, value: float, at_most: float | None = None, at_least: float | None = None) -> None:
    """Print a figure beside its target."""
    met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
    target = f"at most {at_most:g}" if at_most is not None else f"at least {at_least:g}"
    print(f"{what}: {value:,.2f} (target {target}: {'met' if met else 'MISSED'})")
