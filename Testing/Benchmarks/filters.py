# SPDX-License-Identifier: BSD-3-Clause
"""Every filter beside its floor, and the phases of the main scenes."""

from dataclasses import dataclass

from results import GIB, Bench, Trials, number, require_agreement, table, times

MPI = ["mpiexec", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", "8"]
ON_GPU = "gpu kept split"
ON_BOTH = f"{ON_GPU} cpu"


@dataclass
class Row:
    scene: str
    gibibytes: int
    trials: str = ON_BOTH


ROWS = {
    "Contour": [
        Row("gyroid 256 x 1", 1),
        Row("gyroid 512 x 8", 5),
        Row("gyroid 1024 x 1", 16, f"{ON_BOTH} phases kept-phases"),
        Row("gyroid 1024 x 1, 16-bit", 12),
        Row("gyroid 1024 x 1, in 512 MiB", 16, "gpu"),
        Row("gyroid 800 x 1, no normals", 8, "gpu kept cpu"),
        Row("rectilinear 384", 2),
        Row("curvilinear 384", 4),
        Row("gyroid 384, two more arrays", 3),
        Row("512 blocks of 64^3", 3),
    ],
    "Point Smoother": [
        Row("sphere 100 k", 1),
        Row("sphere 1 M", 2, f"{ON_BOTH} phases"),
        Row("sphere 10 M", 4, f"{ON_GPU} phases"),
        Row("sphere 10 M, double", 2, ON_GPU),
        Row("clusters 10 M", 2, ON_GPU),
        Row("sphere 100 M", 16, "gpu"),
    ],
    "Multigrid": [
        Row("holes 256^2", 1),
        Row("holes 1024^2", 1),
        Row("holes 4096^2", 8),
        Row("holes 8192^2", 8, ON_GPU),
        Row("inclusions 8192^2", 8, "gpu"),
        Row("noise 8192^2", 8, "gpu"),
        Row("holes 512^3", 12, f"{ON_GPU} phases"),
        Row("inclusions 512^3", 12, "gpu"),
        Row("noise 512^3", 12, "gpu"),
    ],
    "Jacobi": [
        Row("diagonals 8192^2, 1000 sweeps", 8, f"{ON_GPU} phases"),
        Row("diagonals 8192^2, double, 1000 sweeps", 16, f"{ON_GPU} phases"),
        Row("wave 8192^2, 1000 sweeps", 4, f"{ON_GPU} phases"),
        Row("diagonals 512^3, 1000 sweeps", 20, "gpu phases"),
        Row("wave 512^3, 1000 sweeps", 4, f"{ON_GPU} phases"),
        Row("inclusions 512^3, 1000 sweeps", 6, "gpu phases"),
    ],
    "Particles": [
        Row("box 64 M, 8 blocks", 16, f"{ON_BOTH} phases"),
        Row("box 64 M, 512 blocks", 16, ON_GPU),
        Row("clusters 10 M, 60 blocks", 3),
        Row("box 8 M, refreshed", 3, "gpu split cpu"),
        Row("box 8 M onto 256^3", 3, f"{ON_BOTH} phases"),
    ],
}

# The bytes that a phase would move through the device's memory, over those of the upload.
# Those with 0 are bound by the link.
PHASES: dict[str, dict[str, float]] = {
    "gyroid 1024 x 1/phases": {"upload": 0, "survey": 1, "emit": 0},
    "gyroid 1024 x 1/kept-phases": {"survey": 1 / 16, "emit": 0},
    "sphere 10 M/phases": {"upload": 0, "sort": 2, "search": 56 / 12, "steps": 850, "download": 0},
    "holes 512^3/phases": {
        "upload": 0,
        "classify": 1.25,
        "coarsen": 2,
        "cycles": 90,
        "download": 0,
    },
    "diagonals 8192^2, 1000 sweeps/phases": {
        "upload": 0,
        "classify": 0.2,
        "sweeps": 125,
        "download": 0,
    },
    "box 64 M, 8 blocks/phases": {
        "upload": 0,
        "decompose": 1 / 3,
        "migrate": 2,
        "ghosts": 0.5,
        "download": 0,
    },
    "box 8 M onto 256^3/phases": {"upload": 0, "send": 2, "sum": 0},
}


def row_for(scene: str) -> Row:
    return next(row for rows in ROWS.values() for row in rows if row.scene == scene)


def measure(bench: Bench, row: Row) -> Trials:
    names = [name for name in row.trials.split() if bench.machine.has_gpu or name == "cpu"]
    if not names or row.gibibytes * GIB > bench.machine.memory:
        return {}
    trials = bench.measure(row.scene, names)
    require_agreement(row.scene, trials.values())
    return trials


def cells_of(bench: Bench, name: str, trials: Trials) -> list[str]:
    if not trials:
        return []
    gpu, kept, cpu, split = (
        number(trials[trial].milliseconds) if trial in trials else "-"
        for trial in ("gpu", "kept", "cpu", "split")
    )
    counters = trials["gpu"].counters if "gpu" in trials else {}
    first = number(counters["first"]) if counters else "-"
    floors = memory = "-"
    if "up" in counters:
        up, down = bench.floor("up", counters["up"]), bench.floor("down", counters["down"])
        floors, memory = f"{number(up + down)}, {number(down)}", number(counters["peak"] / GIB)
    if "passes" in counters and "sweeps" not in name:
        name += f" ({counters['passes']:.0f} iterations)"
    return [name, gpu, kept, cpu, floors, split, first, memory]


def on_ranks(bench: Bench, name: str) -> list[str]:
    backends = {"cpu": "CPU"} | ({"gpu": "CUDA"} if bench.machine.has_gpu else {})
    trials = {
        trial: bench.from_script(f"particles_on_ranks.py {backend}", *MPI, "pvbatch", "--dr")
        for trial, backend in backends.items()
    }
    return cells_of(bench, name, trials)


def phases_of(bench: Bench, key: str) -> list[str]:
    scene, trial = key.split("/")
    if not (result := measure(bench, row_for(scene)).get(trial)):
        return []
    parts, rest = [], result.milliseconds
    for phase, passes in PHASES[key].items():
        milliseconds = result.counters[f"phase {phase}"]
        way = "up" if phase == "upload" else "down"
        floor = bench.floor("device", passes * result.counters["up"]) or bench.floor(
            way, result.counters[way]
        )
        parts.append(f"{phase} {number(milliseconds)} ({number(floor)})")
        rest -= milliseconds
    return [scene + ", input kept" * (trial != "phases"), ", ".join(parts), number(max(0, rest))]


def sweep_rates(bench: Bench, row: Row) -> list[str]:
    """In G samples a second, and over the rate at which each sweep would move every array once."""
    scene = row.scene.removesuffix(", 1000 sweeps")
    trials = measure(bench, row) | measure(bench, Row(f"{scene}, 32 sweeps", row.gibibytes, "cpu"))
    cells, over = [], "-"
    for trial, memory in ("phases", "device"), ("cpu", "host"):
        if trial not in trials:
            cells.append("-")
            continue
        counters = trials[trial].counters
        each = counters["phase sweeps"] / counters["passes"]
        bound = bench.floor(memory, counters["up"] + counters["down"])
        cells.append(f"{number(counters['samples'] / each / 1e6)} ({times(bound / each)})")
        if memory == "device" and scene.startswith("diagonals 8192^2"):
            plain = bench.ceilings["double sweep" if "double" in scene else "float sweep"]
            over = times(plain.milliseconds / each)
    return [scene, *cells, over]


def tables(bench: Bench) -> dict[str, str]:
    heads = ["scene", "GPU", "GPU, input kept", "CPU", "floors"]
    heads += ["GPU, 4 partitions", "first update", "GiB on the GPU"]
    rows = []
    for group, members in ROWS.items():
        if found := bench.rows(
            members, lambda row: cells_of(bench, row.scene, measure(bench, row))
        ):
            rows += [[f"**{group}**"] + [""] * (len(heads) - 1), *found]
    rows += bench.rows(["box 8 M on 8 ranks"], lambda name: on_ranks(bench, name))
    phases = bench.rows(PHASES, lambda key: phases_of(bench, key))
    rates = bench.rows(ROWS["Jacobi"], lambda row: sweep_rates(bench, row))
    return {
        "filters": table(heads, rows),
        "phases": table(["scene", "phases, and their floors in brackets", "the rest"], phases),
        "sweeps": table(["scene", "GPU", "CPU", "GPU over the plain kernel"], rates),
    }
