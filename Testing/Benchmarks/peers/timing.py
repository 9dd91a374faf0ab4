# SPDX-License-Identifier: BSD-3-Clause
"""Times a peer as the benchmark program times Halvix, and prints the line that results.py reads."""

import json
import statistics
import time
from collections.abc import Callable
from typing import TypeVar

RUNS = 5

Output = TypeVar("Output")


def timed(work: Callable[[int], Output]) -> tuple[list[float], Output]:
    """The ms of a first run and of RUNS more, and the last output. The steps count down to 0."""
    milliseconds = []
    for step in range(RUNS, -1, -1):
        start = time.perf_counter()
        output = work(step)
        milliseconds.append(1e3 * (time.perf_counter() - start))
        if step > 0:
            # Freeing it is not part of the next run.
            del output
    return milliseconds, output


def timed_once(work: Callable[[], Output]) -> tuple[list[float], Output]:
    """For a peer that takes so long that one run has to do."""
    start = time.perf_counter()
    output = work()
    return [1e3 * (time.perf_counter() - start)] * 2, output


def report(milliseconds: list[float], label: str = "", **counters: float) -> None:
    first, *later = milliseconds
    result = {"milliseconds": statistics.median(later), "label": label}
    print("result", json.dumps(result | {"counters": {"first": first} | counters}))
