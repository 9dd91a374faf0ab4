# SPDX-License-Identifier: BSD-3-Clause
"""Halvix beside other programs for the same step."""

from dataclasses import dataclass

import filters
from results import Bench, Result, number, require_agreement, table, times


@dataclass
class Comparison:
    scene: str
    peer: str

    # A script of peers/, and its arguments.
    call: str

    # What of Halvix is timed: the "filter", the filter with its input "kept", or its "search".
    work: str = "filter"
    needs_gpu: bool = False


def flying_edges(scene: str, arguments: str, work: str = "filter") -> Comparison:
    return Comparison(scene, "Flying Edges", f"vtk_contour.py {arguments}", work)


def on_gpu(scene: str, peer: str, call: str, work: str) -> Comparison:
    return Comparison(scene, peer, call, work, True)


COMPARISONS = [
    flying_edges("gyroid 256 x 1", "floats 256 1"),
    flying_edges("gyroid 512 x 8", "floats 512 8"),
    flying_edges("gyroid 1024 x 1", "floats 1024 1"),
    flying_edges("gyroid 1024 x 1", "floats 1024 1", "kept"),
    flying_edges("gyroid 1024 x 1, 16-bit", "shorts 1024 1"),
    flying_edges("gyroid 384, two more arrays", "arrays 384 1"),
    flying_edges("512 blocks of 64^3", "blocks 505 1"),
    Comparison("rectilinear 384", "Contour, one core", "vtk_contour.py rectilinear 384 1"),
    Comparison("curvilinear 384", "Contour, one core", "vtk_contour.py curvilinear 384 1"),
    on_gpu(
        "gyroid 800 x 1, no normals",
        "marching cubes on the GPU",
        "warp_contour.py 800",
        "kept",
    ),
    Comparison("sphere 1 M", "k-d tree", "neighbors.py scipy 1000000", "search"),
    on_gpu("sphere 10 M", "k-d tree on the GPU", "neighbors.py cupy 10000000", "search"),
    on_gpu(
        "sphere 10 M",
        "search on the GPU",
        "neighbors.py jztree 10000000",
        "search",
    ),
    Comparison("holes 1024^2", "multigrid, one core", "hole_solvers.py pyamg 1024"),
    on_gpu("holes 1024^2", "conjugate gradients on the GPU", "hole_solvers.py cupy 1024", "filter"),
    on_gpu(
        "holes 4096^2",
        "conjugate gradients on the GPU",
        "hole_solvers.py cupy 4096",
        "filter",
    ),
    Comparison(
        "box 8 M onto 256^3",
        "SPH interpolator",
        "sph.py 8000000 256",
    ),
]
SUFFIXES = {"filter": "", "kept": ", input kept", "search": ", search alone"}

# Halvix's trials for each work, on the GPU and on the CPU.
TRIALS = {"filter": ["gpu", "cpu"], "kept": ["kept", "cpu"], "search": ["phases", "cpu"]}


def time_of(result: Result, work: str) -> float:
    if work == "search":
        return result.counters["phase sort"] + result.counters["phase search"]
    return result.milliseconds


def cells_of(bench: Bench, comparison: Comparison) -> list[str]:
    if comparison.needs_gpu and not bench.machine.has_gpu:
        return []
    if not (trials := filters.measure(bench, filters.row_for(comparison.scene))):
        return []
    peer = bench.from_script(comparison.call)
    require_agreement(f"{comparison.scene}, {peer.label}", [peer, *trials.values()])
    cells = [comparison.scene + SUFFIXES[comparison.work], f"{peer.label}: {comparison.peer}"]
    cells += [number(peer.counters["first"]), number(peer.milliseconds)]
    for trial in TRIALS[comparison.work]:
        own = time_of(trials[trial], comparison.work) if trial in trials else 0
        cells.append(f"{number(own)} ({times(peer.milliseconds / own)})" if own else "-")
    return cells


def tables(bench: Bench) -> dict[str, str]:
    heads = ["its time", "Halvix, GPU", "Halvix, CPU"]
    rows = bench.rows(COMPARISONS, lambda comparison: cells_of(bench, comparison))
    return {
        "peers": table(["scene", "peer", "its first run", *heads], rows, 2),
    }
