# SPDX-License-Identifier: BSD-3-Clause
"""VTK's datasets, through whichever vtkmodules made them. Only the submodules import VTK."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np


def is_dataset(data: Any) -> bool:
    return hasattr(data, "IsA") and bool(data.IsA("vtkDataObject"))


def unwrapped(data: Any) -> Any:
    """A Programmable Filter's inputs are wrappers around the datasets."""
    return getattr(data, "VTKObject", data)


def _is_of_pyvista(data: Any) -> bool:
    return any(kind.__module__.startswith("pyvista.") for kind in type(data).__mro__)


def active_scalars_of(data: Any) -> tuple[str, str] | None:
    """VTK has scalars on the points and on the cells, and PyVista knows which were chosen last."""
    if not _is_of_pyvista(data) or not hasattr(data, "active_scalars_info"):
        return None
    where, name = data.active_scalars_info
    return (f"{where.name}S", name) if name and where.name in ("POINT", "CELL") else None


def _restore_pyvista_types(model: Any, result: Any) -> None:
    """PyVista stores booleans as bytes and complex numbers as pairs, and notes that on the side."""
    if model.IsA("vtkMultiBlockDataSet"):
        for blocks in zip(model, result, strict=True):
            if not any(block is None for block in blocks):
                _restore_pyvista_types(*blocks)
        return
    for given, made in ((model.point_data, result.point_data), (model.cell_data, result.cell_data)):
        for name in set(given.keys()) & set(made.keys()):
            array = made.VTKObject.GetArray(name)
            width = 0 if array is None else array.GetDataTypeSize() * array.GetNumberOfComponents()
            if width and (kind := given[name].dtype).kind in "bc" and kind.itemsize == width:
                made.set_array(np.asarray(made[name]).view(kind).reshape(-1), name)


def wrapped_like(model: Any, result: Any) -> Any:
    if hasattr(model, "VTKObject"):
        # ParaView imports VTK's adapter under a name of its own.
        return sys.modules[type(model).__module__].WrapDataObject(result)
    if _is_of_pyvista(model):
        result = sys.modules["pyvista"].wrap(result)
        if (model.IsA("vtkDataSet") and result.IsA("vtkDataSet")) or type(model) is type(
            result
        ) is sys.modules["pyvista"].MultiBlock:
            _restore_pyvista_types(model, result)
    return result


def is_amr(data: Any) -> bool:
    """An AMR dataset can only hold images, also where VTK makes it a vtkDataObjectTree."""
    return bool(data.IsA("vtkOverlappingAMR") or data.IsA("vtkNonOverlappingAMR"))


def places_in(composite: Any) -> Iterator[Any]:
    place = composite.NewIterator()
    place.InitTraversal()
    while not place.IsDoneWithTraversal():
        yield place
        place.GoToNextItem()


def leaves_of(data: Any) -> list[Any]:
    if data.IsA("vtkCompositeDataSet"):
        return [place.GetCurrentDataObject() for place in places_in(data)]
    return [data]


def block_numbers_of(node: Any, path: tuple[int, ...] = ()) -> Iterator[int]:
    """One for each leaf. The partitions of a partitioned dataset are the pieces of one block."""
    if node is None:
        return
    if node.IsA("vtkMultiBlockDataSet"):
        children = map(node.GetBlock, range(node.GetNumberOfBlocks()))
    elif node.IsA("vtkPartitionedDataSetCollection"):
        children = map(node.GetPartitionedDataSet, range(node.GetNumberOfPartitionedDataSets()))
    else:
        yield from [hash(path)] * len(leaves_of(node))
        return
    for index, child in enumerate(children):
        yield from block_numbers_of(child, (*path, index))


def arrays_of(arrays: Any) -> list[Any]:
    """The members of a vtkFieldData, which may be None."""
    count = 0 if arrays is None else arrays.GetNumberOfArrays()
    return [arrays.GetAbstractArray(index) for index in range(count)]


def cell_arrays_of(leaf: Any) -> dict[str, Any]:
    """Those of poly data by kind, or of an unstructured grid by _core.UnstructuredMesh's names."""
    getters = {}
    if leaf.IsA("vtkPolyData"):
        getters = {kind: f"Get{kind}" for kind in ("Verts", "Lines", "Polys", "Strips")}
    elif leaf.IsA("vtkUnstructuredGrid"):
        is_new = "GetCellTypes(self) ->" in leaf.GetCellTypes.__doc__
        getters = {"cells": "GetCells", "types": "GetCellTypes" if is_new else "GetCellTypesArray"}
        if hasattr(leaf, "GetPolyhedronFaceLocations"):
            getters |= {
                "faces": "GetPolyhedronFaces",
                "faces_of_cells": "GetPolyhedronFaceLocations",
            }
        else:
            getters |= {"face_stream": "GetFaces", "face_locations": "GetFaceLocations"}
    found = {name: getattr(leaf, getter)() for name, getter in getters.items()}
    return {name: array for name, array in found.items() if array is not None}


def _version_of_array(array: Any) -> int:
    # An array can move to other memory without a new modification time.
    return hash((array.GetMTime(), array.GetNumberOfValues(), _address_of(array)))


def version_of_mesh(leaf: Any) -> list[int]:
    """Numbers that change when a leaf's points or cells do, or their ghost flags or global ids."""
    version, arrays = [], []
    for one in cell_arrays_of(leaf).values():
        if not one.IsA("vtkCellArray"):
            arrays.append(one)
        elif one.GetNumberOfCells() > 0:
            version.append(one.GetMTime())
            arrays += [one.GetConnectivityArray(), one.GetOffsetsArray()]
    if leaf.IsA("vtkPointSet") and leaf.GetPoints() is not None:
        arrays += [leaf.GetPoints().GetData(), leaf.GetPointData().GetGlobalIds()]
        arrays.append(leaf.GetCellData().GetArray("vtkGhostType"))
    if leaf.IsA("vtkRectilinearGrid"):
        arrays += [leaf.GetXCoordinates(), leaf.GetYCoordinates(), leaf.GetZCoordinates()]
    return version + [_version_of_array(array) for array in arrays if array is not None]


def version_of(data: Any, of_arrays_only: bool = False) -> list[int]:
    """Numbers that change when the data does. No two objects have the same modification time."""
    version = [] if of_arrays_only else [data.GetMTime()]
    for leaf in leaves_of(data):
        if not of_arrays_only:
            version.append(leaf.GetMTime())
            version.append(leaf.IsA("vtkImageData") and leaf.GetDirectionMatrix().GetMTime())
        for on in (0, 1):
            version += map(_version_of_array, arrays_of(leaf.GetAttributesAsFieldData(on)))
        version += version_of_mesh(leaf)
    return version


def _address_of(array: Any) -> Any:
    return array.IsNumeric() and array.HasStandardMemoryLayout() and array.GetVoidPointer(0)
