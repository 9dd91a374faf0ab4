# SPDX-License-Identifier: BSD-3-Clause
"""VTK's quickest contour for a gyroid. The arguments are its kind, size and periods."""

import itertools
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from generated import gyroid_values, isovalue
from timing import report, timed
from vtk_data import array_of, image_of, points_of, use_all_cores
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkCommonDataModel import vtkRectilinearGrid, vtkStructuredGrid
from vtkmodules.vtkFiltersCore import vtkContourFilter, vtkFlyingEdges3D

BLOCK = 64


def grid_of(kind: str, values: Any) -> Any:
    along = np.arange(len(values))
    bend = 1e-3 * along**2
    if kind == "rectilinear":
        grid = vtkRectilinearGrid()
        planes = array_of((along + bend).astype(np.float32), "planes")
        grid.SetXCoordinates(planes)
        grid.SetYCoordinates(planes)
        grid.SetZCoordinates(planes)
    else:
        grid = vtkStructuredGrid()
        positions = np.empty((*values.shape, 3), np.float32)
        positions[..., 0] = along + bend[:, None]
        positions[..., 1] = along[:, None] + bend[:, None, None]
        positions[..., 2] = along[:, None, None] + bend
        grid.SetPoints(points_of(positions.reshape(-1, 3)))
    grid.SetDimensions(*values.shape)
    grid.GetPointData().SetScalars(array_of(values.ravel(), "gyroid"))
    return grid


def datasets_of(kind: str, values: Any) -> list[Any]:
    if kind in ("rectilinear", "curvilinear"):
        return [grid_of(kind, values)]
    if kind == "blocks":
        # Neighbours share a plane of samples.
        spans = [slice(at, at + BLOCK) for at in range(0, len(values) - 1, BLOCK - 1)]
        return [image_of(values[box]) for box in itertools.product(spans, repeat=3)]
    image = image_of(values)
    for name in ("pressure", "temperature") if kind == "arrays" else ():
        image.GetPointData().AddArray(array_of(values.flatten(), name))
    return [image]


def filter_for(kind: str, dataset: Any) -> Any:
    if dataset.IsA("vtkImageData"):
        peer = vtkFlyingEdges3D()
        peer.SetInterpolateAttributes(kind == "arrays")
    else:
        peer = vtkContourFilter()
    peer.SetComputeNormals(kind != "bare")
    peer.ComputeScalarsOff()
    peer.SetInputData(dataset)
    return peer


def main() -> None:
    label = use_all_cores()
    kind, size, periods = sys.argv[1:]
    values = gyroid_values(int(size), int(periods), kind == "shorts")
    peers = [filter_for(kind, dataset) for dataset in datasets_of(kind, values)]
    cores = len(os.sched_getaffinity(0))
    if kind == "blocks":
        # Small blocks are quicker side by side than each on all cores.
        vtkSMPTools.SetBackend("Sequential")

    def update(share: list[Any], step: int) -> None:
        for peer in share:
            peer.SetValue(0, isovalue(step, kind == "shorts"))
            peer.Update()

    shares = [peers[first::cores] for first in range(min(cores, len(peers)))]
    with ThreadPoolExecutor(len(shares)) as threads:
        milliseconds, _ = timed(lambda step: list(threads.map(update, shares, [step] * cores)))
    report(milliseconds, label, result=sum(peer.GetOutput().GetNumberOfCells() for peer in peers))


main()
