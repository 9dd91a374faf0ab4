"""Auto against the better backend, in fresh processes."""

import os
import statistics

from results import Bench, number, table, times

SIDES = [32, 64, 128, 256]
SCENES = [
    *(f"gyroid {side} x 1" for side in [*SIDES, 512, 1024]),
    *(f"sphere {side}^3" for side in SIDES[:3]),
    *(f"holes {side}^3" for side in SIDES),
    *(f"wave {side}^3, 1000 sweeps" for side in SIDES),
    *(f"box {side}^3, 8 blocks" for side in SIDES),
    *(f"box {side}^3, refreshed" for side in SIDES),
    *(f"box {side}^3 onto {side}^3" for side in SIDES[:3]),
]
PROCESSES = int(os.environ.get("HALVIX_BENCH_PROCESSES", "3"))


def row_of(bench: Bench, scene: str) -> list[str]:
    first, gave_up = {}, {}
    twenty: dict[str, float] = {}
    for backend in "cuda", "auto", "cpu":
        trial = f"series {backend}"
        # At twice CUDA's time, the better backend is known.
        limit = [f"HALVIX_BENCH_PATIENCE={2e-3 * twenty['cuda']}"] if backend == "cpu" else []
        runs = [bench.measure(scene, [trial], *limit)[trial] for _ in range(PROCESSES)]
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
    return {"auto": table(heads, [row_of(bench, scene) for scene in SCENES])}
