# SPDX-License-Identifier: BSD-3-Clause
"""Outliers or normals of a sphere's points, with 20 neighbours.

The arguments are the library (vtk or open3d), the step (outliers, normals or all) and the count.
"""

import importlib
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from generated import sphere
from timing import report, timed, timed_once

NEIGHBORS = 20

# A name with its version, and a step that gives the remaining points or the normals.
Peer = tuple[str, Callable[[int], Any]]


def with_vtk(points: Any, step: str) -> Peer:
    data = importlib.import_module("vtk_data")
    filters = importlib.import_module("vtkmodules.vtkFiltersPoints")
    to_numpy = importlib.import_module("vtkmodules.util.numpy_support").vtk_to_numpy
    cloud = importlib.import_module("vtkmodules.vtkCommonDataModel").vtkPolyData()
    cloud.SetPoints(data.points_of(points))

    def work(_: int) -> Any:
        if step == "outliers":
            peer = filters.vtkStatisticalOutlierRemoval(standard_deviation_factor=2)
        else:
            peer = filters.vtkPCANormalEstimation()
            peer.SetNormalOrientationToPoint()
        peer.SetSampleSize(NEIGHBORS)
        peer.SetInputData(cloud)
        peer.Update()
        output = peer.GetOutput()
        is_points = step == "outliers"
        return to_numpy(
            output.GetPoints().GetData() if is_points else output.GetPointData().GetNormals()
        )

    return data.use_all_cores(), work


def with_open3d(points: Any, step: str) -> Peer:
    open3d = importlib.import_module("open3d")
    positions = open3d.core.Tensor(points)

    def work(_: int) -> Any:
        cloud = open3d.t.geometry.PointCloud(positions)
        if step == "outliers":
            # Its count includes the point itself.
            return cloud.remove_statistical_outliers(NEIGHBORS + 1, 2)[0].point.positions.numpy()
        cloud.estimate_normals(max_nn=NEIGHBORS)
        cloud.orient_normals_towards_camera_location()
        return cloud.point.normals.numpy()

    return f"Open3D {open3d.__version__}", work


def clean_with_open3d(points: Any) -> None:
    """The whole job. Its moving least squares fit one plane, which is less than Denoise does."""
    open3d = importlib.import_module("open3d")

    def work() -> Any:
        cloud = open3d.t.geometry.PointCloud(open3d.core.Tensor(points))
        cloud = cloud.remove_statistical_outliers(NEIGHBORS + 1, 2)[0]
        cloud = cloud.smooth_mls(radius=4 * (4 * np.pi / len(points)) ** 0.5, max_nn=48)
        cloud.estimate_normals(max_nn=NEIGHBORS)
        cloud.orient_normals_towards_camera_location()
        return cloud.point.positions.numpy(), cloud.point.normals.numpy()

    milliseconds, (left, normals) = timed_once(work)
    if ((left * normals).sum(axis=1) < -0.98).mean() < 0.95:
        raise SystemExit("Open3D left the points rough.")
    report(milliseconds, f"Open3D {open3d.__version__}", result=len(left))


def main() -> None:
    library, step, points = sys.argv[1], sys.argv[2], sphere(int(sys.argv[3]))
    if step == "all":
        clean_with_open3d(points)
        return
    label, work = {"vtk": with_vtk, "open3d": with_open3d}[library](points, step)
    milliseconds, found = timed(work)
    right = len(found) if step == "outliers" else ((found * points).sum(axis=1) < -0.7).sum()
    if not 0.9 < right / len(points) < 1 + (step == "normals"):
        raise SystemExit(f"{label} gave wrong {step}.")
    report(milliseconds, label)


main()
