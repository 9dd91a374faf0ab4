# SPDX-License-Identifier: BSD-3-Clause
"""Auto against the better backend, in fresh processes."""

import statistics

from results import Bench, number, table, times

# Sizes at which the backends are close, for one update or for twenty, so that the choice is hard.
SCENES = [
    "gyroid 512 x 1",
    "sphere 64^3",
    "holes 64^3",
    "wave 128^3, 1000 sweeps",
    "box 128^3, 8 blocks",
    "box 64^3 onto 64^3",
]
PROCESSES = 5


def row_of(bench: Bench, scene: str) -> list[str]:
    first, gave_up = {}, {}
    twenty: dict[str, float] = {}
    for backend in "cuda", "auto", "cpu":
        trial = f"series {backend}"
        # At twice CUDA's time, the better backend is known.
        limit = [f"HALVIX_BENCH_PATIENCE={2e-3 * twenty['cuda']}"] if backend == "cpu" else []
        runs = [bench.measure(scene, [trial], *limit, repeat=n)[trial] for n in range(PROCESSES)]
        first[backend] = statistics.median(run.counters["first"] for run in runs)
        twenty[backend] = statistics.median(run.milliseconds for run in runs)
        gave_up[backend] = any(run.counters["updates"] < 20 for run in runs)
    cells = [scene]
    for taken in first, twenty:
        cells += [
            ("> " if taken is twenty and gave_up[backend] else "") + number(taken[backend])
            for backend in ("cpu", "cuda")
        ]
        cells.append(
            f"{number(taken['auto'])} ({times(taken['auto'] / min(taken['cpu'], taken['cuda']))})"
        )
    return cells


def tables(bench: Bench) -> dict[str, str]:
    heads = ["scene", "one: CPU", "CUDA", "Auto", "twenty: CPU", "CUDA", "Auto"]
    return {"auto": table(heads, bench.rows(SCENES, lambda scene: row_of(bench, scene)))}
