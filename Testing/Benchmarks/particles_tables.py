"""The particle filters' tables."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from results import Result, Results, Row, measure, number, table

RANKS_SCENE = "box 8 M on 8 ranks"


def seconds_on_ranks(choice: str) -> float | None:
    command = ["pvbatch", "--dr", str(Path(__file__).with_name("particles_on_ranks.py")), choice]
    if choice == "Redistribute" and "HALVIX_PEER_EXPAT" in os.environ:
        command = ["env", f"LD_PRELOAD={os.environ['HALVIX_PEER_EXPAT']}", *command]
    launcher = ["mpiexec", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", "8"]
    output = subprocess.run([*launcher, *command], capture_output=True, text=True).stdout
    found = re.search(r"^seconds (.*)", output, re.M)
    return float(found[1]) if found else None


def measure_all(command: list[str]) -> Results:
    results: Results = {}
    measure(command, ".", results)
    choices = ["CPU", "Redistribute"] + ([] if "--cpu-only" in command else ["CUDA"])
    for choice in choices if shutil.which("mpiexec") else []:
        if seconds := seconds_on_ranks(choice):
            results.setdefault(RANKS_SCENE, {})[choice] = Result(1e3 * seconds, "", {})
        elif choice != "Redistribute":
            raise SystemExit(f"{RANKS_SCENE} failed on {choice}.")
    return results


def beside(result: Result | None, base: Result | None, inverse: bool = False) -> str:
    """A time, and how many times `base` it is, or the reverse."""
    if not result:
        return "-"
    if not base:
        return number(result.milliseconds)
    ratio = result.milliseconds / base.milliseconds
    return f"{number(result.milliseconds)} ({number(1 / ratio if inverse else ratio)}x)"


def largest(row: Row, counter: str) -> float:
    return max(result.counters[counter] for result in row.trials.values())


def floors_of(scene: str, rows: dict[str, Row]) -> dict[str, Result]:
    return rows.get(scene.split(",")[0], Row({})).trials


def ghosts_table(rows: dict[str, Row]) -> str:
    heads = ["scene", "floor", "GPU", "GPU, 8 partitions", "GPU, new width", "CPU"]
    heads += ["first update", "blocks differ by", "memory"]
    return table(
        "Particle Ghosts, whole filter",
        heads,
        [
            [
                scene,
                beside(floor, None),
                *(beside(row.trials.get(what), floor) for what in ("gpu", "gpu in 8")),
                row.time("gpu new width"),
                row.time("cpu"),
                number(next(iter(row.trials.values())).counters["first_ms"]),
                f"{100 * largest(row, 'spread'):.2f}%",
                number(largest(row, "memory")) + "x",
            ]
            for scene, row in rows.items()
            if scene.endswith("blocks")
            for floor in [floors_of(scene, rows).get("floor")]
        ],
    )


def device_table(rows: dict[str, Row]) -> str:
    heads = ["scene", "one copy", "from random order", "from their blocks"]
    heads += ["refresh, 10% ghosts", "refresh, 1% ghosts", "memory"]
    return table(
        "ParticleSet on the GPU: migrate and gather",
        heads,
        [
            [
                scene,
                beside(copy, None),
                beside(row.trials["from random order"], copy),
                beside(row.trials["from their blocks"], copy),
                row.time("refresh"),
                row.time("refresh of few"),
                number(largest(row, "memory")) + "x",
            ]
            for scene, row in rows.items()
            if "refresh" in row.trials
            for copy in [floors_of(scene, rows).get("copy")]
        ],
    )


def peers_table(rows: dict[str, Row]) -> str:
    contests = [
        ("SPH interpolator", "sph", "gpu", "cpu"),
        ("Redistribute DataSet", "Redistribute", "CUDA", "CPU"),
    ]
    return table(
        "Against ParaView's filters",
        ["scene", "peer", "its time", "GPU", "CPU", "floor"],
        [
            [
                scene,
                name,
                row.time(peer),
                *(beside(row.trials.get(own), row.trials.get(peer), True) for own in (gpu, cpu)),
                row.time("floor"),
            ]
            for scene, row in rows.items()
            for name, peer, gpu, cpu in contests
            if peer in row.trials or (scene == RANKS_SCENE and cpu in row.trials)
        ],
    )


def tables(rows: dict[str, Row]) -> list[str]:
    return [ghosts_table(rows), device_table(rows), peers_table(rows)]
