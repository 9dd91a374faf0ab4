# SPDX-License-Identifier: BSD-3-Clause
"""VTK's filter for a job on a surface. The arguments are the job, the volume and its size."""

import sys
import time
from typing import Any

import numpy as np
from generated import gyroid_values, mixed
from timing import report, timed
from vtk_data import image_of, use_all_cores
from vtkmodules import vtkFiltersCore as Filters


def noise_values(size: int) -> Any:
    """The same as the benchmark program's."""
    words = mixed(np.arange(size**3, dtype=np.uint64))
    return (words % np.uint64(100)).astype(np.float32).reshape([size] * 3)


def filter_for(job: str) -> Any:
    if job == "parts":
        peer = Filters.vtkPolyDataConnectivityFilter()
        peer.SetExtractionModeToAllRegions()
        peer.ColorRegionsOn()
    elif job == "smooth":
        peer = Filters.vtkWindowedSincPolyDataFilter()
        peer.NormalizeCoordinatesOn()
        peer.BoundarySmoothingOff()
    else:
        peer = Filters.vtkQuadricDecimation()
        peer.SetTargetReduction(0.9)
    return peer


def main() -> None:
    label = use_all_cores()
    job, volume, size = sys.argv[1:]
    is_gyroid = volume == "gyroid"
    values = gyroid_values(int(size), 1) if is_gyroid else noise_values(int(size))
    contour = Filters.vtkFlyingEdges3D()
    contour.SetInputData(image_of(values))
    contour.SetValue(0, 0.3 if is_gyroid else 89.5)
    contour.ComputeScalarsOff()
    contour.Update()
    peer = filter_for(job)
    peer.SetInputData(contour.GetOutput())

    def update(_step: int) -> None:
        peer.Modified()
        peer.Update()

    if job == "decimate":
        # It takes so long that one run has to do.
        start = time.perf_counter()
        update(0)
        report(
            [1e3 * (time.perf_counter() - start)] * 2,
            label,
            result=peer.GetOutput().GetNumberOfCells(),
        )
    elif job == "parts":
        report(timed(update)[0], label, result=peer.GetNumberOfExtractedRegions())
    else:
        report(timed(update)[0], label)


main()
