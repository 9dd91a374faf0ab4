# SPDX-License-Identifier: BSD-3-Clause
"""VTK's surface nets on grains. The argument is their size."""

import itertools
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from generated import mixed
from timing import report, timed
from vtk_data import image_of, use_all_cores
from vtkmodules.vtkFiltersCore import vtkSurfaceNets3D

SEEDS = 1000
SIDE = 32


def grains(size: int) -> Any:
    """The same as the benchmark program's."""
    words = mixed(np.arange(1, 3 * SEEDS + 1, dtype=np.uint64))
    seeds = (words % np.uint64(size)).astype(np.int32).reshape(-1, 3)[:, ::-1]
    labels = np.empty([size] * 3, np.uint16)

    def fill(first: tuple[int, ...]) -> None:
        distances = np.linalg.norm(seeds - first - SIDE // 2, axis=1)
        near = np.flatnonzero(distances < distances.min() + 1.75 * SIDE).astype(np.int32)
        ways = (first - seeds[near]).T[..., None] + np.arange(SIDE)
        # The low bits carry the label through the minimum.
        z, y, x = (ways**2 << 10).astype(np.int32)
        rows = z[:, :, None] + y[:, None] + near[:, None, None] + 1
        keys = (rows[..., None] + x[:, None, None]).min(axis=0)
        labels[tuple(slice(at, at + SIDE) for at in first)] = keys & 1023

    with ThreadPoolExecutor() as threads:
        list(threads.map(fill, itertools.product(range(0, size, SIDE), repeat=3)))
    labels[[0, -1]] = labels[:, [0, -1]] = labels[:, :, [0, -1]] = 0
    return labels


def main() -> None:
    label = use_all_cores()
    peer = vtkSurfaceNets3D()
    peer.SetInputData(image_of(grains(int(sys.argv[1]))))
    peer.GenerateLabels(SEEDS, 1, SEEDS)
    # Otherwise it would only smooth the net of the last run again.
    peer.DataCachingOff()

    def update(_step: int) -> None:
        peer.Modified()
        peer.Update()

    report(timed(update)[0], label, result=peer.GetOutput().GetNumberOfCells())


main()
