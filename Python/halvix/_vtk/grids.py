# SPDX-License-Identifier: BSD-3-Clause
"""The grids of a dataset on which a field is solved."""

from collections.abc import Iterator
from typing import Any

from .. import _core
from .._calls import Call
from ..errors import BadInputError
from . import arrays, datasets, leaves_of
from .arrays import Choice

# Each kind of grid is more general than the one before.
IMAGES, RECTILINEAR, CURVILINEAR = range(3)
_CLASSES = ("vtkImageData", "vtkRectilinearGrid", "vtkStructuredGrid")


def geometry_of(leaf: Any) -> dict[str, Any]:
    """A problem's spacing or coordinates. A curvilinear grid has neither."""
    if leaf.IsA("vtkRectilinearGrid"):
        lists = leaf.GetXCoordinates(), leaf.GetYCoordinates(), leaf.GetZCoordinates()
        sizes = zip(lists, datasets.extent_of(leaf).size, strict=True)
        return {"coordinates": [arrays.rows_of(*along).reshaped([-1]) for along in sizes]}
    return {"spacing": leaf.GetSpacing()} if leaf.IsA("vtkImageData") else {}


def grids_with(data: Any, field: Choice, taken: int) -> Iterator[tuple[int, Any, Any, int]]:
    """Each leaf that has the field: its place, itself, the array, and where that lies."""
    leaves, is_found = leaves_of(data), False
    for place, leaf in enumerate(leaves):
        array, on = field.find_in(leaf)
        if not datasets.has_elements(leaf) or (array is None and leaf is not data):
            continue
        kind = next((kind for kind, name in enumerate(_CLASSES) if leaf.IsA(name)), len(_CLASSES))
        if kind > taken:
            raise BadInputError(
                f"The input is or holds a {leaf.GetClassName()}, and only images"
                f"{('', ' and rectilinear grids', ' and other grids')[taken]} are taken. Put "
                "Resample To Image before this filter."
                + " Halvix Fill Holes takes it as it is."
                * (kind == CURVILINEAR)
            )
        if array is None:
            continue
        if not arrays.holds_data(array):
            raise BadInputError(
                f"{field.property} is the {arrays.described(array)}. Choose one that holds data."
            )
        is_found = True
        yield place, leaf, array, on
    if not is_found and any(map(datasets.has_elements, leaves)):
        raise field.missing_in(leaves)


def replace_array(attributes: Any, array: Any) -> None:
    """An array without a name can only have been the scalars."""
    if arrays.name_of(array):
        attributes.AddArray(array)
    else:
        attributes.SetScalars(array)


def warn_of_adjoining(call: Call, leaves: list[Any]) -> None:
    blocks = [_core.BlockBounds(leaf.GetBounds(), datasets.extent_of(leaf).size) for leaf in leaves]
    call.warn(*_core.warnings_of_adjoining(blocks))
