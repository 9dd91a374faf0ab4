# SPDX-License-Identifier: BSD-3-Clause
"""For the datasets that a function hands to one of VTK's own filters."""

from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkVersion
from vtkmodules.vtkCommonDataModel import VTK_CONVEX_POINT_SET

from .. import _core
from ..errors import BadInputError

# The chosen array's name inside VTK's filters, since the original may have none.
VALUES = "HalvixValues"


def output_of(algorithm: Any, data: Any) -> Any:
    algorithm.SetInputDataObject(data)
    algorithm.Update()
    return algorithm.GetOutputDataObject(0)


def add_array(attributes: Any, name: str, values: Any) -> None:
    array = numpy_to_vtk(values, deep=True)
    array.SetName(name)
    attributes.AddArray(array)


def with_nan(values: Any, marker: float | None, hidden: Any = None) -> Any:
    """VTK's filters would interpolate samples without data, but they pass NaN on."""
    floats = values.astype(_core.View(values).floating_type.name)
    floats[values == marker] = np.nan
    if hidden is not None:
        floats[hidden] = np.nan
    return floats


def require_valid_cells(leaf: Any) -> None:
    """VTK's filters would read out of bounds."""
    getters = ("GetVerts", "GetLines", "GetPolys", "GetStrips") if leaf.IsA("vtkPolyData") else ()
    for getter in ("GetCells",) if leaf.IsA("vtkUnstructuredGrid") else getters:
        cells = getattr(leaf, getter)()
        if cells.GetNumberOfConnectivityIds() > 0:
            low, high = cells.GetConnectivityArray().GetRange()
            if low < 0 or high >= leaf.GetNumberOfPoints():
                raise BadInputError(
                    f"The input's cells name points {low:.0f} to {high:.0f}, and it has "
                    f"{leaf.GetNumberOfPoints()}. Correct the mesh."
                )
    if vtkVersion.GetVTKVersion().startswith("9.3.2024") and leaf.IsA("vtkUnstructuredGrid"):
        types = vtk_to_numpy(leaf.GetCellTypesArray()) if leaf.GetNumberOfCells() else ()
        if VTK_CONVEX_POINT_SET in types:
            raise BadInputError(
                "The mesh has convex point sets, on which the VTK of ParaView 5.13 corrupts "
                "memory. Save these cells as polyhedra, or use another ParaView."
            )
