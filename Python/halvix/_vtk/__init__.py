# SPDX-License-Identifier: BSD-3-Clause
"""VTK's datasets, through whichever vtkmodules made them. Only the submodules import VTK."""

import sys
from collections.abc import Iterator
from typing import Any


def is_dataset(data: Any) -> bool:
    return hasattr(data, "IsA") and bool(data.IsA("vtkDataObject"))


def unwrapped(data: Any) -> Any:
    """A Programmable Filter's inputs are wrappers around the datasets."""
    return getattr(data, "VTKObject", data)


def like(model: Any, result: Any) -> Any:
    """The dataset `result`, wrapped as the model is."""
    if hasattr(model, "VTKObject"):
        return sys.modules["vtkmodules.numpy_interface.dataset_adapter"].WrapDataObject(result)
    if any(kind.__module__.startswith("pyvista.") for kind in type(model).__mro__):
        return sys.modules["pyvista"].wrap(result)
    return result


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


def arrays_of(arrays: Any) -> list[Any]:
    """The members of a vtkFieldData, which may be None."""
    count = 0 if arrays is None else arrays.GetNumberOfArrays()
    return [arrays.GetAbstractArray(index) for index in range(count)]


def version_of(data: Any, of_arrays_only: bool = False) -> list[int]:
    """Numbers that change when the data does. No two objects have the same modification time."""
    version = [] if of_arrays_only else [data.GetMTime()]
    for leaf in leaves_of(data):
        if not of_arrays_only:
            version.append(leaf.GetMTime())
            version.append(leaf.IsA("vtkImageData") and leaf.GetDirectionMatrix().GetMTime())
        arrays = [array for on in (0, 1) for array in arrays_of(leaf.GetAttributesAsFieldData(on))]
        if leaf.IsA("vtkPointSet") and leaf.GetPoints() is not None:
            arrays.append(leaf.GetPoints().GetData())
        if leaf.IsA("vtkRectilinearGrid"):
            arrays += [leaf.GetXCoordinates(), leaf.GetYCoordinates(), leaf.GetZCoordinates()]
        # An array can move to other memory without a new modification time.
        version += [
            hash((array.GetMTime(), array.GetNumberOfValues(), _address_of(array)))
            for array in arrays
            if array is not None
        ]
    return version


def _address_of(array: Any) -> Any:
    return array.IsNumeric() and array.HasStandardMemoryLayout() and array.GetVoidPointer(0)
