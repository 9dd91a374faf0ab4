# SPDX-License-Identifier: BSD-3-Clause
"""Contours the datasets that the kernels do not take, with VTK's own filters."""

import sys
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import VTK_CONVEX_POINT_SET, vtkDataSetAttributes, vtkPolyData
from vtkmodules.vtkFiltersCore import vtkCellDataToPointData, vtkContourFilter, vtkThreshold
from vtkmodules.vtkFiltersHyperTree import vtkHyperTreeGridContour

from .. import _core, _markers
from .._calls import Call
from ..errors import BadInputError
from . import arrays, arrays_of, datasets, no_data
from .arrays import CELLS, POINTS
from .contour import Block
from .stock import VALUES, add_array, output_of, replace_by_hulls, require_valid_cells, with_nan

_VALID_SHARES = "HalvixValidShares"


def _working_copy(block: Block, carries: bool) -> Any:
    """The leaf with the array VALUES, and otherwise only the arrays for the output."""
    copy, is_tree = datasets.shallow_copy_of(block.leaf), block.leaf.IsA("vtkHyperTreeGrid")
    # From ParaView 5.13 on, VTK reads out of bounds in these.
    replace_by_hulls(copy, {VTK_CONVEX_POINT_SET})
    for on in (POINTS, CELLS):
        for index, array in reversed(list(enumerate(arrays_of(copy.GetAttributes(on))))):
            is_replaced = array is block.array and (is_tree or on == POINTS)
            if is_replaced or not (carries or arrays.name_of(array) == arrays.GHOSTS):
                copy.GetAttributes(on).RemoveArray(index)
            elif array.GetNumberOfTuples() < copy.GetNumberOfElements(on):
                raise BadInputError(f"The {arrays.described(array)} is too short. Correct it.")
    marker, hidden = (None, None) if is_tree else (block.marker, block.hidden)
    values = with_nan(block.values.to_numpy(), marker, hidden if block.on == POINTS else None)
    add_array(copy.GetAttributes(block.on), VALUES, values)
    return copy


def _keep_no_data_out(copy: Any, given: float | None) -> dict[str, Any]:
    """Puts NaN for markers in the carried point arrays, and 0 where they are masked.

    Returns what each masked one held there. Those must be divided by the interpolated mask.
    """
    attributes, masked = copy.GetPointData(), {}
    for array in filter(arrays.holds_data, arrays_of(attributes)):
        if (name := arrays.name_of(array)) in ("", VALUES):
            continue
        values = arrays.numbers_of(array, copy.GetNumberOfPoints())
        marker = _markers.stored_marker(_core.View(values).reshaped([-1]), given)
        if marker is not None:
            add_array(attributes, name, values := with_nan(values, marker))
        if values.dtype.kind == "f" and (valid := no_data.valid_mask_for(copy, array)) is not None:
            add_array(attributes, name, np.where(valid[:, None] != 0, values, values.dtype.type(0)))
            add_array(attributes, _VALID_SHARES, (valid != 0).astype(float))
            masked[name] = values[np.argmax(valid == 0)].copy()
    return masked


def _on_points_without_gaps(copy: Any, on: int) -> Any:
    if on == CELLS:
        average = vtkCellDataToPointData()
        average.ProcessAllArraysOff()
        average.AddCellDataArray(VALUES)
        copy.GetPointData().AddArray(output_of(average, copy).GetPointData().GetArray(VALUES))
        copy.GetCellData().RemoveArray(VALUES)
    if np.isfinite(vtk_to_numpy(copy.GetPointData().GetArray(VALUES))).all():
        return copy
    finite = vtkThreshold()
    finite.SetInputArrayToProcess(0, 0, 0, POINTS, VALUES)
    finite.SetLowerThreshold(-sys.float_info.max)
    finite.SetUpperThreshold(sys.float_info.max)
    return output_of(finite, copy)


def _clean_up(surface: Any, block: Block, masked: dict[str, Any], keeps_scalars: bool) -> None:
    if surface.GetCellGhostArray() is not None:
        surface.RemoveGhostCells()
    attributes = surface.GetPointData()
    if (array := attributes.GetArray(_VALID_SHARES)) is not None:
        shares = arrays.numbers_of(array, surface.GetNumberOfPoints())
        for name, fill in masked.items():
            values = arrays.numbers_of(attributes.GetArray(name), len(shares))
            np.divide(values, shares, out=values, where=shares > 0)
            values[shares[:, 0] == 0] = fill
        attributes.RemoveArray(_VALID_SHARES)
    if (array := attributes.GetArray(VALUES)) is not None:
        attributes.RemoveArray(VALUES)
        if keeps_scalars:
            array.SetName(block.array.GetName())
            attributes.SetActiveAttribute(attributes.AddArray(array), vtkDataSetAttributes.SCALARS)


def _turn_inside_out(surface: Any, has_own_normals: bool) -> None:
    for cells in (surface.GetLines(), surface.GetPolys()):
        if (count := cells.GetNumberOfCells()) > 0:
            corners = vtk_to_numpy(cells.GetConnectivityArray())
            sizes = np.full(count, cells.IsHomogeneous())
            if sizes[0] < 0:
                sizes = np.array([cells.GetCellSize(cell) for cell in range(count)])
            last = np.repeat(2 * np.cumsum(sizes) - sizes - 1, sizes)
            corners[:] = corners[last - np.arange(len(corners))]
    normals = surface.GetPointData().GetNormals()
    if normals is not None and has_own_normals and surface.GetNumberOfPolys() > 0:
        vtk_to_numpy(normals)[:] *= -1


def contour_with_vtk(
    call: Call, block: Block, wanted: Any, given: float | None, carries: bool
) -> Any:
    kind, is_tree = block.leaf.GetClassName(), block.leaf.IsA("vtkHyperTreeGrid")
    if not is_tree and not block.leaf.IsA("vtkDataSet"):
        raise BadInputError(f"A {kind} cannot be contoured. Extract the other blocks.")
    require_valid_cells(block.leaf)
    copy, masked = _working_copy(block, carries), {}
    if is_tree:
        stock = vtkHyperTreeGridContour()
    else:
        masked = _keep_no_data_out(copy, given)
        copy = _on_points_without_gaps(copy, block.on)
        stock = vtkContourFilter()
        stock.SetComputeNormals(wanted.normals)
        stock.SetComputeScalars(wanted.scalars)
        stock.SetOutputPointsPrecision(wanted.precision.value)
    stock.SetInputArrayToProcess(0, 0, 0, CELLS if is_tree else POINTS, VALUES)
    stock.SetNumberOfContours(len(wanted.level))
    for index, level in enumerate(wanted.level):
        stock.SetValue(index, level)
    surface = vtkPolyData()
    surface.ShallowCopy(output_of(stock, copy))
    _clean_up(surface, block, masked, wanted.scalars)
    if wanted.inside_out:
        _turn_inside_out(surface, wanted.normals and not is_tree)
    summary = f"VTK ({stock.GetClassName()})"
    datasets.set_field_data(surface, "HalvixBackend", [summary])
    if call.dataset is block.leaf:
        call.report_as(summary)

    ignored = {
        "ComputeGradients": wanted.gradients,
        "MissingValue": is_tree and given is not None,
        "CloseBorders": wanted.close_borders,
        "AvoidSamples": wanted.avoid_samples,
        "JoinBlocks": wanted.join_blocks,
        "GenerateGlobalIds": wanted.global_ids,
    }
    if lost := ", ".join(name for name in ignored if ignored[name]):
        remedy = (
            "Put Tessellate or Tetrahedralize before this filter, to get linear cells."
            if kind in ("vtkUnstructuredGrid", "vtkPolyData")
            else "Resample it to an image to use that."
        )
        call.warn(f"A {kind} goes to VTK's own filter, which ignores {lost}. {remedy}")
    return surface
