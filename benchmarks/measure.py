"""Timing, and the rows of the table that it fills."""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

# A child starts with its parent's peak memory, so a small process in between does the measuring.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stderr=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, file=sys.stderr)
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    result: Any


def process(*command: object, repeats: int = 3) -> Cost:
    """The quickest of a few runs of a whole process."""
    costs = []
    for _ in range(repeats):
        line = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
        done = subprocess.run(line, capture_output=True, text=True, check=True)
        seconds, megabytes = map(float, done.stderr.split())
        costs.append(Cost(seconds, megabytes, done.stdout))
    return min(costs)


def nbexplain(*arguments: object, repeats: int = 3) -> Cost:
    return process(sys.executable, "-m", "nbexplain", *arguments, repeats=repeats)


def call(work: Callable[[], Any], repeats: int = 3) -> Cost:
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        costs.append(Cost(time.perf_counter() - start, 0, result))
    return min(costs, key=lambda cost: cost.seconds)


def row(work: str, ours: float, peer: str, theirs: float, most: float | None, unit: str = "s") -> None:
    """`most` is the target, as a share of the peer's figure."""
    ratio = ours / theirs
    target = "" if most is None else f"≤ {most:.3g}, {'met' if ratio <= most else '**missed**'}"
    own, other = (f"{cost:.{3 + (cost >= 1000)}g} {unit}" for cost in (ours, theirs))
    print(f"| {work} | {own} | {peer} | {other} | {ratio:.3g} | {target} |", flush=True)


def agree(condition: object, work: str) -> None:
    if not condition:
        sys.exit(f"{work}: the results differ from the peer's")
