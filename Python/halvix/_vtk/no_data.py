# SPDX-License-Identifier: BSD-3-Clause
"""The samples of a dataset that are hidden, or that vtkValidPointMask marks as having no value."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes as Ghost

from .. import _core, _markers
from . import arrays_of, leaves_of
from .arrays import CELLS, GHOSTS, POINTS, Choice, holds_data, name_of, numbers_of, rows_of
from .datasets import extent_of, set_field_data

VALID_MASK = "vtkValidPointMask"
_MASKED_ARRAYS = "MaskedArrays"


def as_flags(flagged: Any) -> Any:
    """The kernels' form of an array of booleans, which may be None."""
    return None if flagged is None else _core.Flags(_core.View(np.ascontiguousarray(flagged)), 1)


def _unless_empty(flagged: Any) -> Any:
    return flagged if flagged is not None and flagged.any() else None


def with_ghost_bits(leaf: Any, on: int, bits: int) -> Any:
    """For each point or cell, whether its ghost flags have any of the bits. None if none has."""
    arrays = leaf.GetAttributesAsFieldData(on)
    flags = None if arrays is None else arrays.GetArray(GHOSTS)
    if flags is None:
        return None
    values = numbers_of(flags, leaf.GetNumberOfElements(on))[:, 0]
    return _unless_empty(values.astype(np.uint8, copy=False) & int(bits) != 0)


def set_masked_arrays(leaf: Any, names: list[str]) -> None:
    """Records that vtkValidPointMask applies only to these. Some writers fail on an empty list."""
    set_field_data(leaf, _MASKED_ARRAYS, [VALID_MASK, *names])


def valid_mask_for(leaf: Any, array: Any) -> Any:
    """The values of the dataset's vtkValidPointMask if it applies to the point array, or None."""
    arrays, count = leaf.GetAttributesAsFieldData(POINTS), leaf.GetNumberOfElements(POINTS)
    mask = None if arrays is None else arrays.GetArray(VALID_MASK)
    if mask is None or mask.GetNumberOfComponents() != 1 or mask.GetNumberOfTuples() < count:
        return None
    fields = leaf.GetFieldData()
    if (names := fields.GetAbstractArray(_MASKED_ARRAYS)) is not None:
        listed = [str(names.GetValue(index)) for index in range(names.GetNumberOfValues())]
        # ParaView names the components of "V" "V_X" and so on.
        derived = [re.escape(name) + r"(_Magnitude|_[XYZ\d]+)?" for name in listed]
        is_named = any(re.fullmatch(pattern, name_of(array)) for pattern in derived)
        may_be_renamed = not all(map(arrays.HasArray, listed))
    else:
        # A grid saved by Halvix 0.1 has no list, so its averages cannot be told from later arrays.
        is_named = not (fields.HasArray("HalvixBackend") and fields.HasArray("Radius"))
        may_be_renamed = False
    if not (is_named or may_be_renamed) or not array.IsA("vtkDataArray"):
        return None
    valid = numbers_of(mask, count)[:, 0]
    values = _core.View(numbers_of(array, count)[:, 0])
    return valid if _core.looks_masked(values, _core.View(valid), is_named) else None


def unmask(leaf: Any, name: str) -> None:
    """Records that vtkValidPointMask, if there is one, no longer applies to the array `name`."""
    if leaf.GetPointData().HasArray(VALID_MASK):
        arrays = filter(holds_data, arrays_of(leaf.GetPointData()))
        masked = [name_of(array) for array in arrays if valid_mask_for(leaf, array) is not None]
        set_masked_arrays(leaf, [other for other in masked if other not in (name, VALID_MASK)])


def hidden_points_of(leaf: Any, array: Any = None) -> Any:
    """For each point, whether it is hidden or the array is masked there. None if none is."""
    hidden = with_ghost_bits(leaf, POINTS, Ghost.HIDDENPOINT)
    is_maskable = array is not None and name_of(array) != VALID_MASK
    if (valid := valid_mask_for(leaf, array) if is_maskable else None) is None:
        return hidden
    return _unless_empty(valid == 0 if hidden is None else hidden | (valid == 0))


def hidden_cells_of(leaf: Any) -> Any:
    """For each cell, whether it is hidden or, on a structured grid, has a hidden corner."""
    hidden, extent = with_ghost_bits(leaf, CELLS, Ghost.HIDDENCELL), extent_of(leaf)
    if extent is None or (corners := hidden_points_of(leaf)) is None:
        return hidden
    corners = corners.reshape(extent.size[::-1])
    for _ in range(3):
        corners = np.moveaxis(corners[1:] | corners[:-1] if len(corners) > 1 else corners, 0, 2)
    return corners.ravel() if hidden is None else hidden | corners.ravel()


def hidden_samples_of(leaf: Any, array: Any, on: int) -> Any:
    return hidden_cells_of(leaf) if on == CELLS else hidden_points_of(leaf, array)


def would_be_blended(data: Any, choice: Choice, given: float | None) -> bool:
    """Whether ParaView would average samples without data between cells and points."""
    for leaf in leaves_of(data):
        array, on = replace(choice, associations=(POINTS, CELLS)).find_in(leaf)
        if array is not None and choice.find_in(leaf)[0] is None:
            values = rows_of(array, leaf.GetNumberOfElements(on)).reshaped([-1])
            hidden = hidden_samples_of(leaf, array, on)
            signs = hidden, _markers.stored_marker(values, given), _markers.likely_marker(values)
            if any(sign is not None for sign in signs):
                return True
    return False
