# SPDX-License-Identifier: BSD-3-Clause
"""Solves the scene "holes" in 2D. The arguments are the library (pyamg or cupy) and the size."""

import importlib
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from generated import holes
from scipy import sparse
from timing import report, timed

TOLERANCE = 1e-6

# A name with its version, and a solve that gives the unknowns in host memory.
Peer = tuple[str, Callable[[int], Any]]


def system_of(size: int) -> tuple[Any, Any, Any]:
    """The matrix, right side and first guess for the holes."""
    field, missing = (values.ravel() for values in holes(size))

    # The border insulates.
    centre = np.r_[1, np.full(size - 2, 2.0), 1]
    along = np.tile(np.r_[np.full(size - 1, -1.0), 0], size)[:-1]
    across = np.full(size * (size - 1), -1.0)
    diagonals = [across, along, np.add.outer(centre, centre).ravel(), along, across]
    equations = sparse.diags(diagonals, [-size, -1, 0, 1, size], format="csr")[missing]
    right = -(equations @ np.where(missing, 0, field))
    return equations[:, missing], right, np.full(len(right), field[~missing].mean())


def with_pyamg(matrix: Any, right: Any, guess: Any) -> Peer:
    pyamg = importlib.import_module("pyamg")

    def solve(_: int) -> Any:
        return pyamg.ruge_stuben_solver(matrix).solve(right, guess, tol=TOLERANCE, accel="cg")

    return f"PyAMG {pyamg.__version__}", solve


def with_cupy(matrix: Any, right: Any, guess: Any) -> Peer:
    cupy = importlib.import_module("cupy")
    gradients = importlib.import_module("cupyx.scipy.sparse.linalg").cg
    there = importlib.import_module("cupyx.scipy.sparse").csr_matrix(matrix)
    right, guess = cupy.asarray(right), cupy.asarray(guess)

    def solve(_: int) -> Any:
        return gradients(there, right, guess.copy(), rtol=TOLERANCE, maxiter=50_000)[0].get()

    return f"CuPy {cupy.__version__}", solve


def main() -> None:
    matrix, right, guess = system_of(int(sys.argv[2]))
    label, solve = {"pyamg": with_pyamg, "cupy": with_cupy}[sys.argv[1]](matrix, right, guess)
    milliseconds, solution = timed(solve)
    if not np.linalg.norm(right - matrix @ solution) < 10 * TOLERANCE * np.linalg.norm(right):
        raise SystemExit(f"{label} did not converge.")
    report(milliseconds, label, result=len(right))


main()
