"""PyAMG on the input "holes", as Testing/Support/Systems.h makes it."""

import json
import sys
import time

import numpy as np
import pyamg


def noise_of(number: int) -> float:
    mask = 2**64 - 1
    number = (number + 1) * 0x9E3779B97F4A7C15 & mask
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9 & mask
    number = (number ^ number >> 27) * 0x94D049BB133111EB & mask
    return ((number ^ number >> 31) >> 11) / 2**53


def fill_holes(size: int) -> None:
    """Prints the time to set up and solve, and the number of unknowns."""
    y, x = np.ogrid[:size, :size]
    step = 2 * np.pi / size
    field = (np.sin(2 * step * x) * np.cos(step * y) + np.sin(step * y)).ravel()
    missing = np.zeros((size, size), bool)
    for hole in range(50):
        centre_x, centre_y, _, radius = (noise_of(4 * hole + which) * size for which in range(4))
        missing |= (x - centre_x) ** 2 + (y - centre_y) ** 2 < (radius / 8) ** 2
    missing = missing.ravel()

    laplacian = pyamg.gallery.poisson((size, size), format="csr")
    # The border insulates.
    laplacian.setdiag(4 - laplacian @ np.ones(size * size))
    rows = laplacian[missing]
    matrix, right = rows[:, missing], -(rows @ np.where(missing, 0, field))
    guess = np.full(len(right), field[~missing].mean())

    start = time.perf_counter()
    solution = pyamg.ruge_stuben_solver(matrix).solve(right, guess, tol=1e-6, accel="cg")
    seconds = time.perf_counter() - start
    if np.linalg.norm(right - matrix @ solution) > 1e-5 * np.linalg.norm(right):
        raise SystemExit("PyAMG did not converge.")
    print("result", 1e3 * seconds, json.dumps({"result": len(right)}))


fill_holes(int(sys.argv[1]))
