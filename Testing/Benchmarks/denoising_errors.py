# SPDX-License-Identifier: BSD-3-Clause
"""Prints the tables of docs/scans.md: the errors of Halvix's and CGAL's ways to remove noise.

It needs the packages halvix, cgal, scipy and vtk. Its argument is the folder of the real scans.
"""

import importlib
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from results import table

sys.path.append(str(Path(__file__).parents[1] / "ParaView"))
scanning, halvix = map(importlib.import_module, ("scanning", "halvix"))
kernel, sets, processing = (
    importlib.import_module(f"CGAL.CGAL_{name}")
    for name in ("Kernel", "Point_set_3", "Point_set_processing_3")
)


def by_cgal(points: Any, neighbors: int, is_bilateral: bool = False) -> Any:
    cloud = sets.Point_set_3()
    for point in points.tolist():
        cloud.insert(kernel.Point_3(*point))
    if is_bilateral:
        processing.pca_estimate_normals(cloud, neighbors)
        processing.mst_orient_normals(cloud, 12)
        cloud.cancel_removals()
        for _ in range(2):
            processing.bilateral_smooth_point_set(cloud, neighbors, 0, 25)
    else:
        processing.jet_smooth_point_set(cloud, neighbors)
    moved = np.empty_like(points)
    for index in cloud.indices():
        point = cloud.point(index)
        moved[index] = point.x(), point.y(), point.z()
    return moved


METHODS: dict[str, Callable[[Any], Any]] = {
    "input": lambda points: points,
    "Denoise": lambda points: halvix.denoise(points).points,
    "Point Smoother": halvix.smooth_points,
    "jets, 24": partial(by_cgal, neighbors=24),
    "jets, 96": partial(by_cgal, neighbors=96),
    "bilateral, 48": partial(by_cgal, neighbors=48, is_bilateral=True),
}


def known_rows(folder: Path) -> list[list[str]]:
    rows, random = [], np.random.default_rng(1)
    for name, (points, distances), noises in (
        ("torus", scanning.on_torus(random), (0.25, 1, 2)),
        ("cow", scanning.on_mesh(random, folder / "spot.obj"), (0, 0.25, 0.5, 1)),
        ("cube", scanning.on_box(random), (0, 0.1, 0.5, 1)),
        ("plate, 3 thick", scanning.on_box(random, (100, 100, 3)), (0.2,)),
    ):
        for noise in noises:
            noisy = points + random.normal(0, noise, points.shape)
            errors = [scanning.rms(distances(method(noisy))) for method in METHODS.values()]
            rows.append([name, f"{noise:g}", *(f"{error:.3f}" for error in errors)])
    return rows


def real_rows(path: Path, name: str, millimetres: float, far: float) -> list[list[str]]:
    reader = importlib.import_module("vtkmodules.vtkIOXML").vtkXMLPolyDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    points = np.unique(np.array(reader.GetOutput().GetPoints().GetData(), float), axis=0)
    points = (points - points.mean(axis=0)) * millimetres
    near = scanning.cKDTree(points).query(points[::10], 30)[1]

    def roughness(moved: Any) -> str:
        offsets = moved[near] - moved[near].mean(axis=1, keepdims=True)
        variances = np.linalg.eigvalsh(offsets.transpose(0, 2, 1) @ offsets)[:, 0] / 30
        return f"{np.sqrt(np.median(variances)):.1f}"

    results = [method(points) for method in METHODS.values()]
    shares = [100 * (scanning.lengths(moved - points) > far).mean() for moved in results]
    return [
        [name, "roughness, mm", *map(roughness, results)],
        [name, f"% moved over {far:.0f} mm", *(f"{share:.2f}" for share in shares)],
    ]


def main() -> None:
    folder = Path(sys.argv[1])
    print(table(["surface", "noise", *METHODS], known_rows(folder), 2))
    room = real_rows(folder / "room_scan1.vtp", "room", 1000, 50)
    land = real_rows(folder / "autzen_trim.vtp", "airborne", 304.8, 304.8)
    print(table(["scan", "measure", *METHODS], room + land, 2))


main()
