"""Timing, and the rows of the table that it fills."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from inputs import TENNIS

# On a busy machine the processor's time is steadier than the clock's, though it adds up threads that run side by side.
by_processor = False

# A child starts with its parent's peak memory, so a small process in between does the measuring.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, file=sys.stderr)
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
        done = subprocess.run([sys.executable, "-c", _LAUNCHER, *map(str, command)], capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        clock, processor, megabytes = map(float, done.stderr.splitlines()[-1].split())
        costs.append(Cost(processor if by_processor else clock, megabytes, done.stdout))
    return min(costs)


def nbexplain(*arguments: object, repeats: int = 1) -> Cost:
    return process(sys.executable, "-m", "nbexplain", *arguments, repeats=repeats)


def call(work: Callable[[], Any], repeats: int = 3) -> Cost:
    now = time.process_time if by_processor else time.perf_counter
    costs = []
    for _ in range(repeats):
        start = now()
        result = work()
        costs.append(Cost(now() - start, 0, result))
    return min(costs, key=lambda cost: cost.seconds)


def keep_bytecode() -> None:
    """Lets a first run compile what it imports, as pip would have done."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def cold_solve(folder: Path, repeats: int = 1) -> float:
    return nbexplain("solve", TENNIS, "-o", folder / "tennis.html", repeats=repeats).seconds


def row(work: str, ours: float, peer: str, theirs: float, unit: str = "s") -> None:
    """Print one line of the table: our cost, the peer's, and their ratio."""
    print(
        f"| {work} | {_amount(ours)} {unit} | {peer} | {_amount(theirs)} {unit} | {_amount(ours / theirs)} |",
        flush=True,
    )


def size_row(what: str, megabytes: float) -> None:
    """Print a line for a size that has no peer."""
    print(f"| {what} | {_amount(megabytes)} MB | | | |", flush=True)


def _amount(cost: float) -> str:
    return f"{cost:.0f}" if cost >= 100 else f"{cost:.3g}"


def in_cold_solves(work: str, job: Callable[[], Cost], folder: Path, repeats: int = 3) -> Cost:
    """Print a job's time beside that of a cold solve. It is for work that no other tool does.

    A shared machine's speed drifts, and a short run can be luckier than a long one. So the two take turns, and their
    medians are compared.
    """
    solves, costs = [cold_solve(folder), cold_solve(folder)], []
    for _ in range(repeats):
        costs.append(job())
        solves += [cold_solve(folder), cold_solve(folder)]
    row(work, median(cost.seconds for cost in costs), "cold `solve`", median(solves))
    return costs[-1]


def agree(condition: object, work: str) -> None:
    """Stop the run if a timed result is wrong."""
    if not condition:
        sys.exit(f"{work}: the result is not the one expected")
