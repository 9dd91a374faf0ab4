"""Every filter beside its peer and its floor, and the phases of the main scenes."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from results import GIB, Bench, Result, number, require_agreement, table, times

PEERS = Path(__file__).with_name("peers")
VTK_PYTHON = os.environ.get("CONDA_PREFIX", "no environment with VTK") + "/bin/python"
MPI = ["mpiexec", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", "8"]

Trials = dict[str, Result]


@dataclass
class Row:
    scene: str
    gibibytes: int
    trials: str = "gpu kept split cpu"
    peer: str = ""

    # The peer's script and its arguments. Without one, it is a trial.
    script: str = ""


def flying_edges(scene: str, gibibytes: int, arguments: str) -> Row:
    return Row(scene, gibibytes, peer="Flying Edges", script=f"flying_edges.py {arguments}")


ON_GPU = "gpu kept split"
ROWS = {
    "Contour": [
        flying_edges("gyroid 256 x 1", 1, "256 1"),
        flying_edges("gyroid 512 x 8", 5, "512 8"),
        flying_edges("gyroid 1024 x 1", 16, "1024 1"),
        flying_edges("gyroid 1024 x 1, 16-bit", 12, "1024 1 --shorts"),
        Row("gyroid 1024 x 1, in 512 MiB", 16, "gpu"),
        Row("rectilinear 384", 2, peer="Contour"),
        Row("curvilinear 384", 4, peer="Contour"),
        Row("gyroid 384, two more arrays", 3, peer="Contour"),
        Row("512 blocks of 64^3", 3, peer="Contour"),
    ],
    "Point Smoother": [
        Row("sphere 100 k", 1, peer="VTK's smoother"),
        Row("sphere 1 M", 2, peer="SciPy's search", script="neighbors.py scipy 1000000"),
        Row("sphere 10 M", 4, peer="CuPy's search", script="neighbors.py cupy 10000000"),
        Row("sphere 10 M, double", 2, ON_GPU),
        Row("clusters 10 M", 2, ON_GPU),
        Row("sphere 100 M", 16, "gpu kept"),
    ],
    "Multigrid": [
        Row("holes 256^2", 1),
        Row("holes 4096^2", 8, peer="PyAMG", script="multigrid.py 4096"),
        Row("holes 8192^2", 8, ON_GPU),
        Row("inclusions 8192^2", 8, "gpu"),
        Row("noise 8192^2", 8, "gpu"),
        Row("holes 512^3", 12, ON_GPU),
        Row("inclusions 512^3", 12, "gpu"),
        Row("noise 512^3", 12, "gpu"),
    ],
    "Jacobi": [
        Row("diagonals 8192^2, 1000 sweeps", 8, ON_GPU, "plain kernel"),
        Row("diagonals 8192^2, double, 1000 sweeps", 16, ON_GPU, "plain kernel"),
        Row("wave 8192^2, 1000 sweeps", 4, ON_GPU),
        Row("diagonals 512^3, 1000 sweeps", 20, "gpu"),
        Row("wave 512^3, 1000 sweeps", 4, ON_GPU),
        Row("inclusions 512^3, 1000 sweeps", 6, "gpu"),
    ],
    "Particles": [
        Row("box 64 M, 8 blocks", 16),
        Row("box 64 M, 512 blocks", 16, ON_GPU),
        Row("clusters 10 M, 60 blocks", 3),
        Row("box 8 M, refreshed", 3, "gpu split cpu"),
        Row("box 8 M onto 256^3", 3, peer="SPH interpolator"),
    ],
}

# The bytes that a phase would move through the device's memory, over those of the upload.
# Those with 0 are bound by the link.
PHASES: dict[str, dict[str, float]] = {
    "gyroid 1024 x 1/gpu": {"upload": 0, "survey": 1, "emit": 0},
    "gyroid 1024 x 1/kept": {"survey": 1 / 16, "emit": 0},
    "sphere 10 M/gpu": {"upload": 0, "sort": 2, "search": 56 / 12, "steps": 850, "download": 0},
    "holes 512^3/gpu": {"upload": 0, "classify": 1.25, "coarsen": 2, "cycles": 90, "download": 0},
    "diagonals 8192^2, 1000 sweeps/gpu": {
        "upload": 0,
        "classify": 0.2,
        "sweeps": 125,
        "download": 0,
    },
    "box 64 M, 8 blocks/gpu": {
        "upload": 0,
        "decompose": 1 / 3,
        "migrate": 2,
        "ghosts": 0.5,
        "download": 0,
    },
    "box 8 M onto 256^3/gpu": {"upload": 0, "send": 2, "sum": 0},
}


def peer_of(bench: Bench, row: Row) -> Result | None:
    if row.peer == "plain kernel":
        sweep = bench.ceilings.get("double sweep" if "double" in row.scene else "float sweep")
        return Result(1000 * sweep.milliseconds) if sweep else None
    if not row.script:
        return None
    script, *arguments = row.script.split()
    python = VTK_PYTHON if row.peer == "Flying Edges" else sys.executable
    return bench.from_script([python, str(PEERS / script), *arguments])


def measure(bench: Bench, row: Row) -> Trials:
    names = [name for name in row.trials.split() if bench.has_gpu or name == "cpu"]
    if not names or row.gibibytes * GIB > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE"):
        return {}
    is_trial = row.peer not in ("", "plain kernel") and not row.script
    trials = bench.measure(row.scene, names + ["peer"] * is_trial)
    if peer := peer_of(bench, row):
        trials["peer"] = peer
    require_agreement(row.scene, list(trials.values()))
    return trials


def cells_of(bench: Bench, name: str, peer_name: str, trials: Trials) -> list[str]:
    def cell(trial: str) -> str:
        if trial not in trials:
            return "-"
        milliseconds, peer = trials[trial].milliseconds, trials.get("peer")
        over = f" ({times(peer.milliseconds / milliseconds)})" if peer and trial != "split" else ""
        return number(milliseconds) + over

    gpu = trials["gpu"].counters if "gpu" in trials else {}
    floors = first = memory = "-"
    if "up" in gpu:
        up, down = bench.floor("up", gpu["up"]), bench.floor("down", gpu["down"])
        floors, first = f"{number(up + down)}, {number(down)}", number(gpu["first"])
        memory = number(gpu["peak"] / GIB)
    if "passes" in gpu and "sweeps" not in name:
        name += f" ({gpu['passes']:.0f} iterations)"
    peer = f"{peer_name} {number(trials['peer'].milliseconds)}" if "peer" in trials else "-"
    return [
        name,
        cell("gpu"),
        cell("kept"),
        cell("cpu"),
        peer,
        floors,
        cell("split"),
        first,
        memory,
    ]


def on_ranks(bench: Bench) -> list[str]:
    choices = {"cpu": "CPU", "peer": "Redistribute"} | ({"gpu": "CUDA"} if bench.has_gpu else {})
    trials = {}
    for trial, choice in choices.items():
        expat = os.environ.get("HALVIX_PEER_EXPAT", "") if trial == "peer" else ""
        script = ["pvbatch", "--dr", str(PEERS / "particles_on_ranks.py"), choice]
        if result := bench.from_script([*MPI, "env", f"LD_PRELOAD={expat}", *script]):
            trials[trial] = result
    return cells_of(bench, "box 8 M on 8 ranks", "Redistribute DataSet", trials)


def phases_of(bench: Bench, key: str, result: Result) -> list[str]:
    parts, rest = [], result.milliseconds
    for phase, passes in PHASES[key].items():
        milliseconds = result.counters[f"phase {phase}"]
        way = "up" if phase == "upload" else "down"
        floor = bench.floor("device", passes * result.counters["up"]) or bench.floor(
            way, result.counters[way]
        )
        parts.append(f"{phase} {number(milliseconds)} ({number(floor)})")
        rest -= milliseconds
    name = key.removesuffix("/gpu").replace("/", ", input ")
    return [name, ", ".join(parts), number(max(0, rest))]


def sweep_rates(bench: Bench, scene: str, trials: Trials) -> list[str]:
    """In G samples a second, and over the rate at which each sweep would move every array once."""
    scene = scene.removesuffix(", 1000 sweeps")
    trials = trials | measure(bench, Row(f"{scene}, 128 sweeps", 20, "cpu"))
    cells = []
    for trial, memory in ("gpu", "device"), ("cpu", "host"):
        if counters := trials[trial].counters if trial in trials else {}:
            each = counters["phase sweeps"] / counters["passes"]
            bound = bench.floor(memory, counters["up"] + counters["down"])
            cells.append(f"{number(counters['samples'] / each / 1e6)} ({times(bound / each)})")
        else:
            cells.append("-")
    over = "-"
    if "peer" in trials and "gpu" in trials:
        over = times(trials["peer"].milliseconds / trials["gpu"].counters["phase sweeps"])
    return [scene, *cells, over]


def tables(bench: Bench) -> dict[str, str]:
    heads = ["scene", "GPU", "GPU, input kept", "CPU", "peer", "floors"]
    heads += ["GPU, 4 partitions", "first update", "GiB on the GPU"]
    rows, phases, rates = [], [], []
    for group, members in ROWS.items():
        measured = []
        for row in members:
            if trials := measure(bench, row):
                measured.append(cells_of(bench, row.scene, row.peer, trials))
            for trial, result in trials.items():
                if (key := f"{row.scene}/{trial}") in PHASES:
                    phases.append(phases_of(bench, key, result))
            if group == "Jacobi":
                rates.append(sweep_rates(bench, row.scene, trials))
        if measured:
            rows += [[f"**{group}**"] + [""] * (len(heads) - 1), *measured]
    return {
        "filters": table(heads, [*rows, on_ranks(bench)]),
        "phases": table(["scene", "phases, and their floors in brackets", "the rest"], phases),
        "sweeps": table(["scene", "GPU", "CPU", "GPU over the plain kernel"], rates),
    }
