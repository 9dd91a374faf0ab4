# SPDX-License-Identifier: BSD-3-Clause
"""What filters downstream rely on: an image as it was announced, and well-formed empty outputs."""

import math
from typing import Any

from vtkmodules.vtkCommonCore import VTK_DOUBLE, VTK_FLOAT, vtkDataArray, vtkPoints
from vtkmodules.vtkCommonDataModel import (
    vtkDataObject,
    vtkDataSetAttributes,
    vtkImageData,
    vtkPolyData,
)
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from .._vtk import arrays_of, is_amr, leaves_of, places_in
from .._vtk.arrays import CELLS, POINTS, Choice, add_with_roles, fits_float, holds_data, roles_of

ArrayModel = tuple[Any, int, list[int]]

_SCALARS = vtkDataSetAttributes.SCALARS

# An image that failed is filled in up to this size. A larger one has failed for its size.
_MOST_BLANK_SAMPLES = 2**31


def announce_scalars(information: Any, name: str, kind: int, width: int = 1) -> None:
    """Imaging filters allocate by the announced scalars. Outputs but images are left alone."""
    if vtkImageData.GetData(information) is not None:
        vtkDataObject.SetActiveAttributeInfo(information, POINTS, _SCALARS, name, kind, width, -1)


def announce_grid(information: Any, grid: Any, scalars: str, is_double: bool) -> None:
    """Imaging filters and writers go by the announcement, even if the data then differs."""
    ends = [end for size in grid.whole.size for end in (0, min(size, 2**31) - 1)]
    information.Set(Pipeline.WHOLE_EXTENT(), ends, 6)
    information.Set(vtkDataObject.ORIGIN(), grid.origin, 3)
    information.Set(vtkDataObject.SPACING(), grid.spacing, 3)
    matrix = [along[row] for row in range(3) for along in grid.directions]
    information.Set(vtkDataObject.DIRECTION(), matrix, 9)
    for key in ("POINT_DATA_VECTOR", "CELL_DATA_VECTOR"):
        information.Remove(getattr(vtkDataObject, key)())
    announce_scalars(information, scalars, VTK_DOUBLE if is_double else VTK_FLOAT)


def announce_floating_scalars(information: Any, data: Any, chosen: Any) -> None:
    """Announces that the point scalars become floating point, if they are the chosen array."""
    announced = vtkDataObject.GetActiveFieldInformation(information, POINTS, _SCALARS)
    if announced is None or not announced.Has(key := vtkDataObject.FIELD_ARRAY_TYPE()):
        return
    present = data.GetPointData().GetScalars() if data.IsA("vtkDataSet") else None
    name = announced.Get(vtkDataObject.FIELD_NAME()) or (present is not None and present.GetName())
    choice = Choice.of("Field", chosen)
    if POINTS in choice.associations and choice.name in (None, name or choice.name):
        announced.Set(key, VTK_FLOAT if fits_float(announced.Get(key)) else VTK_DOUBLE)


def announce_potential(information: Any, data: Any, chosen: Any, has_all_axes: bool) -> None:
    """Announces the first potential as the point scalars, if the material lies on the points."""
    choice = Choice.of("Material", chosen)
    array, on = choice.find_in(data) if data.IsA("vtkImageData") else (None, POINTS)
    if array is not None and on == POINTS:
        kind = array.GetDataType()
    elif (
        array is None and POINTS in choice.associations and vtkImageData.HasScalarType(information)
    ):
        kind = vtkImageData.GetScalarType(information)
    else:
        return
    whole = information.Get(Pipeline.WHOLE_EXTENT()) or (0, -1) * 3
    ending = "X" if whole[0] != whole[1] else "Y" if whole[2] != whole[3] else "Z"
    name = "Potential" + (ending if has_all_axes else "")
    announce_scalars(information, name, VTK_DOUBLE if kind == VTK_DOUBLE else VTK_FLOAT)


def announce_field_for_mask(information: Any, data: Any, chosen: Any, mask: Any) -> None:
    """Announces the field as the point scalars, if the mask has that role in the input."""
    if mask is None or not data.IsA("vtkImageData"):
        return
    field, on = Choice.of("Field", chosen).find_in(data)
    scalars = data.GetPointData().GetScalars()
    is_active = scalars is not None and Choice.of("Mask", mask).find_in(data)[0] is scalars
    if field is not None and on == POINTS and is_active:
        width = field.GetNumberOfComponents()
        announce_scalars(information, field.GetName(), field.GetDataType(), width)


def _announced_scalars(information: Any) -> Any:
    """An empty array like the point scalars, if those were announced by name."""
    announced = vtkDataObject.GetActiveFieldInformation(information, POINTS, _SCALARS)
    if announced is None or not (name := announced.Get(vtkDataObject.FIELD_NAME())):
        return None
    scalars = vtkDataArray.CreateDataArray(vtkImageData.GetScalarType(information))
    scalars.SetName(name)
    scalars.SetNumberOfComponents(vtkImageData.GetNumberOfScalarComponents(information))
    return scalars


def add_announced_scalars(information: Any, image: Any) -> None:
    """Imaging filters crash if an empty image lacks their array, or if that has no memory."""
    scalars, arrays = _announced_scalars(information), image.GetPointData()
    if scalars is not None and not arrays.HasArray(scalars.GetName()):
        scalars.SetNumberOfTuples(1)
        scalars.Reset()
        arrays.AddArray(scalars)
        arrays.SetActiveScalars(scalars.GetName())


def arrays_like(data: Any) -> list[ArrayModel]:
    """An empty array like each of an image's, with where it lies and its roles."""
    models = []
    for on in (POINTS, CELLS) if data.IsA("vtkImageData") else ():
        for array in filter(holds_data, arrays_of(data.GetAttributes(on))):
            empty = array.CreateDataArray(array.GetDataType())
            empty.SetName(array.GetName())
            empty.SetNumberOfComponents(array.GetNumberOfComponents())
            models.append((empty, on, roles_of(data.GetAttributes(on), array)))
    return models


def fill_announced_image(
    information: Any, image: Any, models: list[ArrayModel], is_hidden: bool
) -> None:
    """Imaging filters would read past the end of an image that is smaller than was announced."""
    extent = information.Get(Pipeline.WHOLE_EXTENT()) or (0, -1)
    sizes = [high - low + 1 for low, high in zip(extent[::2], extent[1::2], strict=True)]
    if min(sizes) < 1 or math.prod(sizes) > _MOST_BLANK_SAMPLES:
        return
    image.SetExtent(extent)
    image.CopyInformationFromPipeline(information)
    # The scalars of an empty input would keep their role.
    image.GetPointData().Initialize()
    if (scalars := _announced_scalars(information)) is not None:
        models = [*models, (scalars, POINTS, [_SCALARS])]
    for model, on, roles in models:
        is_scalars = on == POINTS and _SCALARS in roles and image.HasScalarType(information)
        kind = image.GetScalarType(information) if is_scalars else model.GetDataType()
        array = vtkDataArray.CreateDataArray(kind)
        array.SetName(model.GetName())
        array.SetNumberOfComponents(model.GetNumberOfComponents())
        array.SetNumberOfTuples(image.GetNumberOfElements(on))
        array.Fill(0)
        add_with_roles(image.GetAttributes(on), array, roles)
    if is_hidden:
        image.AllocatePointGhostArray().Fill(vtkDataSetAttributes.HIDDENPOINT)
        image.AllocateCellGhostArray().Fill(vtkDataSetAttributes.HIDDENCELL)


def add_empty_structure(data: Any, output: Any) -> None:
    """Some of ParaView's filters crash on a composite dataset with no block at all."""
    if output.IsA("vtkUnstructuredGrid"):
        # The XDMF writer crashes on a mesh without a list of cells.
        output.AllocateExact(0, 0)
    elif output.IsA("vtkPartitionedDataSet"):
        output.SetPartition(0, vtkPolyData())
    elif output.IsA("vtkMultiBlockDataSet") and not data.IsA("vtkCompositeDataSet"):
        output.SetBlock(0, vtkPolyData())
    elif output.IsA("vtkDataObjectTree") and not is_amr(output):
        output.CopyStructure(data)
        for place in places_in(data):
            output.SetDataSet(place, vtkPolyData())


def make_empty_leaves_safe(output: Any) -> None:
    """Without points a dataset keeps its old bounds, and some filters crash on empty arrays."""
    for leaf in leaves_of(output):
        if leaf.IsA("vtkPointSet") and leaf.GetNumberOfPoints() == 0:
            leaf.SetPoints(vtkPoints())
            leaf.GetPointData().Initialize()
            leaf.GetCellData().Initialize()
