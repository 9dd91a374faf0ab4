# SPDX-License-Identifier: BSD-3-Clause
"""Fill Holes beside scikit-image, and Effective Conductivity beside TauFactor."""

from results import Bench, NoResultError, beside, number, require_agreement, table

# The scene, and the script of peers/ that makes the same input.
ROWS = [
    ("holes 4096^2, Harmonic", ""),
    ("discs 16384^2, Harmonic", ""),
    ("holes 1024^2, Biharmonic", "inpainting.py 1024"),
    ("holes 2048^2, Biharmonic", "inpainting.py 2048"),
    ("holes 4096^2, Biharmonic", ""),
    ("pores 384", "taufactor_pores.py 384"),
    ("pores 1024", ""),
]
ONLY_ON_GPU = ("holes 4096^2, Biharmonic", "pores 1024")


def tables(bench: Bench) -> dict[str, str]:
    def cells_of(row: tuple[str, str]) -> list[str]:
        scene, script = row
        own = bench.measure(scene, ["gpu"] if scene in ONLY_ON_GPU else ["gpu", "cpu"])
        peer = bench.from_script(script) if script else None
        require_agreement(scene, [*own.values(), *([peer] if peer else [])])
        gpu = own["gpu"]
        found = [one.counters.get("tortuosity", 1) for one in (gpu, peer or gpu)]
        # TauFactor stops when its planes agree to 1%.
        if max(found) > 1.01 * min(found):
            raise NoResultError(f"{scene}: the tortuosities differ: {found}")

        floor = bench.floor("up", gpu.counters["up"]) + bench.floor("down", gpu.counters["down"])
        return [
            scene,
            *([peer.label, number(peer.milliseconds)] if peer else ["-", "-"]),
            beside(own.get("cpu"), peer),
            beside(gpu, peer),
            number(floor),
            number(gpu.counters["peak"] / 1e9),
        ]

    heads = ["scene", "peer", "its time", "CPU", "GPU", "transfers alone", "device memory, GB"]
    return {"fields": table(heads, bench.rows(ROWS, cells_of), 2)}
