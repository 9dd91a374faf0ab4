"""Filters in a chain, the contour under pvpython, and particles that stay on the GPU."""

from pathlib import Path

from results import GIB, Bench, number, require_agreement, table, times

CHAINS = {
    "holes 512^3": "Contour",
    "box 8 M onto 256^3": "Contour",
    "gyroid 1024 x 1": "Point Smoother",
}


def chains(bench: Bench) -> str:
    rows = []
    for scene, second in CHAINS.items():
        trials = list(bench.measure(scene, ["chained", "apart"]).values())
        require_agreement(scene, trials)
        rows.append([scene, second, *(number(trial.milliseconds) for trial in trials)])
    return table(["scene", "second filter", "handed over", "uploaded"], rows)


def in_pvpython(bench: Bench) -> str:
    script = Path(__file__).with_name("peers") / "contour_in_pvpython.py"
    result = bench.from_script(["pvpython", "--dr", str(script)])
    if not result:
        return ""
    cells = [number(value) for value in (result.milliseconds, *result.counters.values())]
    return table(["scene", "all", *result.counters], [["gyroid 1024 x 1", *cells]])


def particle_set(bench: Bench) -> str:
    heads = ["box 64 M", "one copy", "from random order", "from their blocks", "refresh", "GiB"]
    rows = []
    for name, result in bench.measure("ParticleSet", [".*"]).items():
        counters = result.counters
        copy = bench.floor("device", 2 * counters["up"])
        steps = result.milliseconds, counters["from their blocks"]
        cells = [f"{number(step)} ({times(step / copy)})" for step in steps]
        rows.append(
            [
                name,
                number(copy),
                *cells,
                number(counters["refresh"]),
                number(counters["peak"] / GIB),
            ]
        )
    return table(heads, rows)


def tables(bench: Bench) -> dict[str, str]:
    return {
        "chains": chains(bench),
        "pvpython": in_pvpython(bench),
        "particle set": particle_set(bench),
    }
