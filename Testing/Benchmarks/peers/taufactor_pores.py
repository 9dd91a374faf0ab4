# SPDX-License-Identifier: BSD-3-Clause
"""TauFactor on the GPU, at its defaults, on the scene "pores". The argument is the size."""

import importlib
import importlib.metadata
import sys
import time
from typing import Any

import numpy as np
from generated import noise
from scipy.ndimage import gaussian_filter
from timing import report


def pores(size: int) -> Any:
    """The benchmark program's, but for the few voxels that rounding decides, and with x first."""
    field = gaussian_filter(noise(size**3).reshape([size] * 3).astype(np.float32), 3, mode="wrap")
    return np.ascontiguousarray((field < np.quantile(field, 0.35)).T, np.uint8)


def main() -> None:
    image, taufactor = pores(int(sys.argv[1])), importlib.import_module("taufactor")
    milliseconds = []
    for _ in range(2):
        start = time.perf_counter()
        solver = taufactor.Solver(image)
        solver.solve(verbose=False)
        milliseconds.append(1e3 * (time.perf_counter() - start))
    label = f"TauFactor {importlib.metadata.version('taufactor')}"
    report(milliseconds, label, tortuosity=float(np.ravel(solver.tau)[0]))


main()
