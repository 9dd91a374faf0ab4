# SPDX-License-Identifier: BSD-3-Clause
"""VTK's contour or Q-criterion of a mesh. The arguments are the job, the cells and the size."""

import sys
from typing import Any

import numpy as np
from generated import gyroid_values, isovalue
from timing import report, timed, timed_once
from vtk_data import array_of, points_of, use_all_cores
from vtkmodules import vtkCommonDataModel as Data
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkContour3DLinearGrid, vtkContourFilter
from vtkmodules.vtkFiltersGeneral import vtkGradientFilter

# A corner of a cube has a bit for each axis.
CUBE = [0, 1, 3, 2, 4, 5, 7, 6]
TETRAHEDRA = [0, 1, 3, 7, 0, 3, 2, 7, 0, 2, 6, 7, 0, 6, 4, 7, 0, 4, 5, 7, 0, 5, 1, 7]
FACES = [0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 1, 3, 7, 5, 3, 2, 6, 7, 2, 0, 4, 6]


def rows_of(size: int, corners: list[int], width: int) -> Any:
    firsts = np.arange(size**3).reshape([size] * 3)[:-1, :-1, :-1].reshape(-1, 1)
    steps = [corner % 2 + size * (corner // 2 % 2 + size * (corner // 4)) for corner in corners]
    return (firsts + steps).reshape(-1, width)


def cells_of(rows: Any) -> Any:
    cells = Data.vtkCellArray()
    cells.SetData(rows.shape[1], numpy_to_vtkIdTypeArray(rows.ravel(), deep=True))
    return cells


def mesh_of(kind: str, size: int, values: Any, is_shuffled: bool) -> Any:
    rows = rows_of(size, *((TETRAHEDRA, 4) if kind == "tetrahedra" else (CUBE, 8)))
    positions = np.indices([size] * 3, np.float32)[::-1].reshape(3, -1).T.copy()
    if is_shuffled:
        random = np.random.default_rng(1)
        order = random.permutation(size**3)
        positions, values = positions[order], values[order]
        numbers = np.empty_like(order)
        numbers[order] = np.arange(size**3)
        rows = numbers[rows].take(random.permutation(len(rows)), axis=0)
    mesh = Data.vtkUnstructuredGrid()
    mesh.SetPoints(points_of(positions))
    mesh.GetPointData().SetScalars(array_of(values, "values"))
    if kind == "polyhedra":
        types = numpy_to_vtk(np.full(len(rows), Data.VTK_POLYHEDRON, np.uint8), deep=True)
        locations = cells_of(np.arange(6 * len(rows)).reshape(-1, 6))
        mesh.SetPolyhedralCells(types, cells_of(rows), locations, cells_of(rows_of(size, FACES, 4)))
    else:
        mesh.SetCells(
            Data.VTK_TETRA if kind == "tetrahedra" else Data.VTK_HEXAHEDRON, cells_of(rows)
        )
    return mesh


def time_contour(mesh: Any, label: str) -> None:
    if vtkContour3DLinearGrid.CanFullyProcessDataObject(mesh, "values"):
        peer = vtkContour3DLinearGrid()
        peer.InterpolateAttributesOff()
    else:
        peer = vtkContourFilter()
    peer.ComputeNormalsOn()
    peer.ComputeScalarsOff()
    peer.SetInputData(mesh)

    def update(step: int) -> None:
        peer.SetValue(0, isovalue(step))
        peer.Update()

    milliseconds, _ = timed(update)
    report(
        milliseconds, f"{peer.GetClassName()}, {label}", result=peer.GetOutput().GetNumberOfCells()
    )


def q_criterion_of(mesh: Any) -> Any:
    peer = vtkGradientFilter()
    peer.ComputeGradientOff()
    peer.ComputeQCriterionOn()
    peer.SetQCriterionArrayName("Q")
    peer.SetInputData(mesh)
    peer.SetInputScalars(0, "values")
    return peer


def time_q_criterion(mesh: Any, label: str) -> None:
    peer = q_criterion_of(mesh)
    # As for Halvix, a new field finds the lists of each point's cells made.
    mesh.BuildLinks()
    milliseconds, _ = timed_once(peer.Update)
    found = vtk_to_numpy(peer.GetOutput().GetPointData().GetArray("Q"))
    report(milliseconds, f"vtkGradientFilter, {label}", result=np.abs(found).sum(dtype=float))


def time_vortices(mesh: Any, label: str) -> None:
    """The whole job: the surfaces of the Q-criterion of ten flows."""
    flow = np.roll(vtk_to_numpy(mesh.GetPointData().GetScalars()), -1, axis=1)
    steps = [array_of(flow * np.float32(1 + step / 32), "values") for step in range(10)]
    contour = vtkContour3DLinearGrid(compute_normals=True, interpolate_attributes=False)
    gradient = q_criterion_of(mesh)
    contour.SetInputConnection(gradient.GetOutputPort())
    contour.SetInputArrayToProcess(0, 0, 0, 0, "Q")
    contour.SetValue(0, 0.001)

    def triangles_of(step: Any) -> int:
        mesh.GetPointData().SetScalars(step)
        contour.Update()
        return int(contour.GetOutput().GetNumberOfCells())

    milliseconds, triangles = timed_once(lambda: sum(map(triangles_of, steps)))
    report(milliseconds, label, result=triangles)


def main() -> None:
    label = use_all_cores()
    job, kind, size = sys.argv[1], sys.argv[2], int(sys.argv[3])
    if job in ("q", "vortices"):
        z, y, x = np.ix_(*[np.linspace(0, 4 * np.pi, size)] * 3)
        flow = np.empty((size, size, size, 3), np.float32)
        for axis, (one, other) in enumerate([(x, y), (y, z), (z, x)]):
            flow[..., axis] = np.sin(one) * np.cos(other)
        work = time_q_criterion if job == "q" else time_vortices
        work(mesh_of(kind, size, flow.reshape(-1, 3), False), label)
    else:
        values = gyroid_values(size, 2).ravel()
        time_contour(mesh_of(kind, size, values, job == "shuffled"), label)


main()
