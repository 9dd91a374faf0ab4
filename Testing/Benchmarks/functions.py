# SPDX-License-Identifier: BSD-3-Clause
"""The Python function contour, beside Warp and beside the C++ filter."""

from results import GIB, Bench, Result, number, require_agreement, table, times

# The input, the arguments of peers/contour_function.py, and whether the peer is Warp.
ROWS = [
    ("CuPy, gyroid 800 x 1, no normals", "cupy 800 normals", True),
    ("CuPy, gyroid 800 x 1", "cupy 800", True),
    ("NumPy, gyroid 1024 x 1", "numpy 1024", False),
    ("VTK image, gyroid 1024 x 1", "image 1024 scalars wide_connectivity", False),
    ("The same at the plugin's defaults", "image 1024", False),
]


def peer_of(bench: Bench, is_warp: bool) -> tuple[str, Result]:
    if is_warp:
        warp = bench.from_script("warp_contour.py 800 device")
        return f"{warp.label}, no normals", warp
    return "The C++ filter", bench.measure("gyroid 1024 x 1", ["gpu"])["gpu"]


def tables(bench: Bench) -> dict[str, str]:
    def cells_of(row: tuple[str, str, bool]) -> list[str]:
        scene, arguments, is_warp = row
        own = bench.from_script(f"contour_function.py {arguments}")
        name, peer = peer_of(bench, is_warp)
        require_agreement(scene, [own, peer])
        ratio = times(peer.milliseconds / own.milliseconds)
        both = [number(peer.milliseconds), f"{number(own.milliseconds)} ({ratio})"]
        return [scene, name, *both, number(own.counters["peak"] / GIB)]

    heads = ["input", "peer", "its time", "halvix.contour", "GiB"]
    return {"functions": table(heads, bench.rows(ROWS, cells_of), 2)}
