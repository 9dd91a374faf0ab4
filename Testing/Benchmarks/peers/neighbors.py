"""Times a k-d tree of scipy or cupy, as the first argument says, on a sphere of so many points."""

import importlib.util
import sys
import time

import numpy as np
from scipy.spatial import cKDTree

# The point itself is among those that the peers find.
FOUND = 41


def main() -> None:
    if not importlib.util.find_spec(sys.argv[1]):
        sys.exit(f"{sys.executable} has no {sys.argv[1]}.")
    count = int(sys.argv[2])
    random = np.random.default_rng(1)
    directions = random.normal(size=(count, 3))
    radii = 1 + np.sqrt(np.pi / count) * random.normal(size=count)
    points = (directions * (radii / np.linalg.norm(directions, axis=1))[:, None]).astype(np.float32)
    if sys.argv[1] == "scipy":
        start = time.perf_counter()
        cKDTree(points).query(points, FOUND, workers=-1)
    else:
        cupy = importlib.import_module("cupy")
        tree = importlib.import_module("cupyx.scipy.spatial").KDTree
        there = cupy.asarray(points)
        # The first run compiles its kernels.
        for _ in range(2):
            start = time.perf_counter()
            tree(there).query(there, FOUND)
            cupy.cuda.Device().synchronize()
    print("result", 1e3 * (time.perf_counter() - start), "{}")


main()
