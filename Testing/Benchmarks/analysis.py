# SPDX-License-Identifier: BSD-3-Clause
"""Neighbours and clusters beside freud and jz-tree, and a grid with a radius for each particle."""

from results import Bench, NoResultError, beside, number, table

# The scene, its trials, and the script of peers/ that does the same work.
ROWS = [
    ("box 64 M, clusters", ["device"], "particle_pairs.py jztree 64000000"),
    ("clusters 10 M, clusters", ["device"], ""),
    ("sphere 10 M, 40 nearest", ["device"], "neighbors.py jztree 10000000"),
    ("clusters 10 M, 40 nearest", ["device"], ""),
    ("box 8 M, neighbours", ["gpu", "cpu"], "particle_pairs.py freud 8000000"),
    ("box 8 M, clusters", ["gpu", "cpu"], ""),
    ("box 8 M onto 256^3", ["gpu", "cpu"], ""),
    ("box 8 M onto 256^3, own radii", ["gpu", "cpu"], ""),
]


def tables(bench: Bench) -> dict[str, str]:
    def cells_of(row: tuple[str, list[str], str]) -> list[str]:
        scene, trials, script = row
        own = bench.measure(scene, trials)
        gpu, peer = own[trials[0]], bench.from_script(script) if script else None
        # The peers decide close calls in floats.
        theirs = peer.counters.get("result") if peer else None
        if theirs and abs(theirs / gpu.counters["result"] - 1) > 1e-4:
            raise NoResultError(f"{scene}: {gpu.counters['result']} and {theirs} differ.")

        return [
            scene + ", on the GPU" * ("device" in trials),
            *([peer.label, number(peer.milliseconds)] if peer else ["-", "-"]),
            beside(own.get("cpu"), peer),
            beside(gpu, peer),
            number(gpu.counters["peak"] / 1e9),
        ]

    heads = ["scene", "peer", "its time", "CPU", "GPU", "device memory, GB"]
    return {"analysis": table(heads, bench.rows(ROWS, cells_of), 2)}
