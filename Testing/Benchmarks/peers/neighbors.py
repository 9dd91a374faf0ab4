# SPDX-License-Identifier: BSD-3-Clause
"""Builds a tree on a sphere's points, and finds the 40 neighbours of each.

The arguments are the library (scipy, cupy or jztree) and the number of points.
"""

import importlib
import importlib.metadata
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from generated import sphere
from timing import report, timed

# The point itself is among those that the peers find.
FOUND = 41

# The step of a search that is not timed.
CHECK = -1

# A name with its version, and a search that gives distances and indices, a row for each point.
Peer = tuple[str, Callable[[int], Any]]


def with_scipy(points: Any) -> Peer:
    tree = importlib.import_module("scipy.spatial").KDTree

    def search(_: int) -> Any:
        # Both the unbalanced tree and asking in its order save time.
        built = tree(points, balanced_tree=False)
        return built.query(points[built.indices], FOUND, workers=-1)

    return f"SciPy {importlib.metadata.version('scipy')}", search


def with_cupy(points: Any) -> Peer:
    cupy = importlib.import_module("cupy")
    tree = importlib.import_module("cupyx.scipy.spatial").KDTree
    there = cupy.asarray(points)

    def search(_: int) -> Any:
        found = tree(there).query(there, FOUND)
        cupy.cuda.Device().synchronize()
        return found

    return f"CuPy {cupy.__version__}", search


def with_jztree(points: Any) -> Peer:
    jax = importlib.import_module("jax")
    knn = importlib.import_module("jztree.knn").knn
    there = jax.block_until_ready(jax.device_put(points))

    def search(step: int) -> Any:
        # Halvix leaves its lists in the tree's order too, but they cannot be checked so.
        order = "input" if step == CHECK else "z"
        return jax.block_until_ready(knn.jit(there, k=FOUND, output_order=order))

    return f"jz-tree {importlib.metadata.version('jztree')}", search


def is_right(points: Any, indices: Any) -> bool:
    """Whether these are the nearest points to the first of them, by brute force."""
    centre = points[indices[0]]
    found = np.sort(np.linalg.norm(points[indices] - centre, axis=1))
    near = points[np.abs(points[:, 0] - centre[0]) <= 1.001 * found[-1]]
    nearest = np.sort(np.linalg.norm(near - centre, axis=1))[:FOUND]
    return len(nearest) == FOUND and bool(np.allclose(found, nearest, rtol=1e-3, atol=0))


def main() -> None:
    count = int(sys.argv[2])
    points = sphere(count)
    peers = {"scipy": with_scipy, "cupy": with_cupy, "jztree": with_jztree}
    label, search = peers[sys.argv[1]](points)
    milliseconds, found = timed(search)
    if sys.argv[1] == "jztree":
        reach = float(found[0].max(axis=1).sum())
        del found
        found = search(CHECK)
        if not np.isclose(reach, float(found[0].max(axis=1).sum()), rtol=1e-4):
            raise SystemExit(f"{label} found other distances in its own order.")
    distances, indices = (np.array(part[:: count // 10].tolist()) for part in found)
    rows = np.take_along_axis(indices, np.argsort(distances), axis=1)
    if found[1].shape != (count, FOUND) or not all(is_right(points, row) for row in rows):
        raise SystemExit(f"{label} found wrong neighbours.")
    report(milliseconds, label)


main()
