# SPDX-License-Identifier: BSD-3-Clause
"""Filters in a chain, the contour under pvpython, and particles that stay on the GPU."""

from results import GIB, Bench, number, require_agreement, table, times

CHAINS = {
    "holes 512^3": "Contour",
    "box 8 M onto 256^3": "Contour",
    "gyroid 1024 x 1": "Point Smoother",
}
SETS = ["8 blocks in 1", "8 blocks in 8", "512 blocks in 1", "4096 blocks in 1"]


def chain_of(bench: Bench, scene: str) -> list[str]:
    trials = bench.measure(scene, ["chained", "apart"]).values()
    require_agreement(scene, trials)
    return [scene, CHAINS[scene], *(number(trial.milliseconds) for trial in trials)]


def in_pvpython(bench: Bench, scene: str) -> list[str]:
    result = bench.from_script("contour_in_pvpython.py", "pvpython", "--dr")
    parts = (result.counters[part] for part in ("update", "information", "own"))
    return [scene, *map(number, (result.milliseconds, *parts))]


def particle_set(bench: Bench, name: str) -> list[str]:
    result = bench.measure("ParticleSet", [".*"])[name]
    counters = result.counters
    copy = bench.floor("device", 2 * counters["up"])
    steps = result.milliseconds, counters["from their blocks"]
    cells = [f"{number(step)} ({times(step / copy)})" for step in steps]
    return [name, number(copy), *cells, number(counters["refresh"]), number(counters["peak"] / GIB)]


def tables(bench: Bench) -> dict[str, str]:
    own_arrays = "the same without the cached ranges: unoptimised, one run"
    return {
        "chains": table(
            ["scene", "second filter", "handed over", "uploaded"],
            bench.rows(CHAINS, lambda scene: chain_of(bench, scene)),
        ),
        "pvpython": table(
            ["scene", "all", "UpdatePipeline", "data information", own_arrays],
            bench.rows(["gyroid 1024 x 1"], lambda scene: in_pvpython(bench, scene)),
        ),
        "particle set": table(
            ["box 64 M", "one copy", "from random order", "from their blocks", "refresh", "GiB"],
            bench.rows(SETS, lambda name: particle_set(bench, name)),
        ),
    }
