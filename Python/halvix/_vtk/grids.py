# SPDX-License-Identifier: BSD-3-Clause
"""The grids of a dataset on which a field is solved."""

from collections.abc import Iterator
from typing import Any

from ..errors import BadInputError
from . import arrays, datasets, leaves_of
from .arrays import Choice


def grids_with(data: Any, field: Choice, takes_all: bool) -> Iterator[tuple[int, Any, Any, int]]:
    """Each leaf that has the field: its place, itself, the array, and where that lies."""
    leaves, is_found = leaves_of(data), False
    for place, leaf in enumerate(leaves):
        array, on = field.find_in(leaf)
        if not datasets.has_elements(leaf) or (array is None and leaf is not data):
            continue
        if not (datasets.extent_of(leaf) if takes_all else leaf.IsA("vtkImageData")):
            raise BadInputError(
                f"The input is or holds a {leaf.GetClassName()}, and only "
                f"{'grids' if takes_all else 'images'} can be relaxed. Put Resample To Image "
                "before this filter."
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
