# SPDX-License-Identifier: BSD-3-Clause
"""VTK's filter for a job on a surface. The arguments are the job, the volume and its size."""

import importlib
import sys
from typing import Any

import numpy as np
from generated import gyroid_values, mixed
from timing import report, timed, timed_once
from vtk_data import image_of, use_all_cores
from vtkmodules import vtkFiltersCore as Filters
from vtkmodules.util.numpy_support import vtk_to_numpy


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


def reduced_part(contour: Any) -> int:
    """The whole job. fast-simplification takes the place of VTK's slower decimation."""
    parts, smooth = Filters.vtkPolyDataConnectivityFilter(), filter_for("smooth")
    parts.SetExtractionModeToLargestRegion()
    parts.SetInputConnection(contour.GetOutputPort())
    smooth.SetInputConnection(parts.GetOutputPort())
    smooth.Update()
    points = vtk_to_numpy(smooth.GetOutput().GetPoints().GetData())
    faces = vtk_to_numpy(smooth.GetOutput().GetPolys().GetConnectivityArray()).reshape(-1, 3)
    return len(importlib.import_module("fast_simplification").simplify(points, faces, 0.9)[1])


def main() -> None:
    label = use_all_cores()
    job, volume, size = sys.argv[1:]
    is_gyroid = volume == "gyroid"
    values = gyroid_values(int(size), 1) if is_gyroid else noise_values(int(size))
    contour = Filters.vtkFlyingEdges3D()
    contour.SetInputData(image_of(values))
    contour.SetValue(0, 0.3 if is_gyroid else 89.5)
    contour.ComputeScalarsOff()
    if job == "part":
        milliseconds, triangles = timed_once(lambda: reduced_part(contour))
        report(milliseconds, f"{label} and fast-simplification", result=triangles)
        return
    contour.Update()
    peer = filter_for(job)
    peer.SetInputData(contour.GetOutput())

    def update(_step: int) -> None:
        peer.Modified()
        peer.Update()

    if job == "decimate":
        report(timed_once(peer.Update)[0], label, result=peer.GetOutput().GetNumberOfCells())
    elif job == "parts":
        report(timed(update)[0], label, result=peer.GetNumberOfExtractedRegions())
    else:
        report(timed(update)[0], label)


main()
