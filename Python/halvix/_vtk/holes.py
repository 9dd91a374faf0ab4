# SPDX-License-Identifier: BSD-3-Clause
"""Fills the holes of each grid of a dataset."""

from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import VTK_BIT, VTK_UNSIGNED_CHAR
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes as Ghost

from .. import _core
from .._arrays import components_of
from .._calls import Call
from .._holes import solve
from .._relaxation import Image
from .._structs import filled
from ..errors import BadInputError
from . import arrays, arrays_of, datasets, leaves_of, no_data
from .arrays import CELLS, FIELD, POINTS, Choice
from .grids import CURVILINEAR, geometry_of, grids_with, replace_array, warn_of_adjoining


def _marker_of_bands(leaf: Any, array: Any, on: int) -> float | None:
    """GDAL's reader hides the wrong cells if it makes the bands the components of one array."""
    markers = leaf.GetFieldData().GetArray("NO_DATA_VALUE")
    if markers is None or on != CELLS or array.GetNumberOfComponents() == 1:
        return None
    is_hidden = markers.GetNumberOfTuples() > 0 and no_data.hidden_cells_of(leaf) is not None
    return markers.GetComponent(0, 0) if is_hidden else None


def _image_of(leaf: Any, array: Any, on: int, mask: Choice | None) -> Image:
    count, further = leaf.GetNumberOfElements(on), geometry_of(leaf)
    if mask is not None:
        if (found := mask.on(on).find_in(leaf)[0]) is None:
            raise mask.on(on).missing_in([leaf])
        if found is array:
            raise BadInputError(
                f"Field and Mask are both the {arrays.described(array)}. Set Field to the array "
                "that is to be filled."
            )
        further["mask"] = arrays.scalars_of(mask, found, count)
    components = components_of(arrays.rows_of(array, count))
    flags = no_data.as_flags(no_data.hidden_samples_of(leaf, array, on))
    marker = _marker_of_bands(leaf, array, on)
    further |= {"without_data": flags} if marker is None else {"missing_value": marker}
    extent = datasets.extent_of(leaf, on)
    problem = filled(_core.HoleProblem, extent=extent, field=components, **further)
    return Image(problem, components, [], flags)


def _put(attributes: Any, name: str, values: Any, kind: int) -> None:
    array = numpy_to_vtk(values, deep=True, array_type=kind)
    array.SetName(name)
    attributes.AddArray(array)


def _show_filled(output: Any, array: Any, on: int, was_filled: Any) -> list[str]:
    """Returns the names of the other arrays, which have no data at the samples that are shown."""
    valid = no_data.valid_mask_for(output, array) if on == POINTS else None
    others = [
        name
        for other in arrays_of(output.GetAttributes(on))
        if other is not array
        and not (name := arrays.name_of(other)).startswith("vtk")
        and (valid is None or no_data.valid_mask_for(output, other) is not None)
    ]
    hidden = no_data.hidden_samples_of(output, None, on)
    for where, bit in ((POINTS, int(Ghost.HIDDENPOINT)), (CELLS, int(Ghost.HIDDENCELL))):
        given = output.GetAttributes(where).GetArray(arrays.GHOSTS)
        if given is None and not where == on == CELLS:
            continue
        count = output.GetNumberOfElements(where)
        flags = np.zeros(count, np.uint8)
        if given is not None:
            flags |= arrays.numbers_of(given, count)[:, 0].astype(np.uint8) & (0xFF ^ bit)
        # Hidden points would hide filled cells, and the reverse, so only the field's side has any.
        if where == on and hidden is not None and _marker_of_bands(output, array, on) is None:
            flags[hidden & ~was_filled] |= bit
        _put(output.GetAttributes(where), arrays.GHOSTS, flags, VTK_UNSIGNED_CHAR)
    if valid is not None:
        kind = output.GetPointData().GetArray(no_data.VALID_MASK).GetDataType()
        _put(output.GetPointData(), no_data.VALID_MASK, np.where(was_filled, 1, valid), kind)
    return others


def fill_dataset(call: Call, parameters: Any, field: Any, mask: Any, given: float | None) -> Any:
    chosen_mask = None if mask is None else Choice.of("Mask", mask)
    grids = list(grids_with(call.dataset, Choice.of("Field", field), CURVILINEAR))
    images = [_image_of(leaf, array, on, chosen_mask) for _, leaf, array, on in grids]
    results, exposed = solve(call, images, parameters, given), set()
    warn_of_adjoining(call, [leaf for _, leaf, _, _ in grids])
    outputs = [datasets.shallow_copy_of(leaf) for leaf in leaves_of(call.dataset)]
    for (place, _, array, on), image, result in zip(grids, images, results, strict=True):
        if arrays.name_of(array) == "Filled":
            raise BadInputError(
                'Field is called "Filled", and the array of that name would replace it. Rename it.'
            )
        output, mask_name = outputs[place], chosen_mask.name if chosen_mask else None
        # Writers of pictures save the active scalars, and a Calculator has made its mask active.
        scalars = output.GetAttributes(on).GetScalars()
        if scalars is not None and arrays.name_of(scalars) == mask_name:
            output.GetAttributes(on).SetActiveScalars(arrays.name_of(array))
        if result.holes > 0 and image.without_data is not None:
            exposed.update(
                _show_filled(output, array, on, result.filled.shaped([-1]).to_numpy() > 0)
            )
        if result.holes > 0:
            values = arrays.adopted_as(array, result.values, array.GetDataType() != VTK_BIT)
            replace_array(output.GetAttributes(on), values)
        output.GetAttributes(on).AddArray(arrays.adopted(result.filled, 1, "Filled"))
        datasets.set_field_data(output, "Holes", [result.holes])
        datasets.set_field_data(output, "FilledSamples", [result.filled_samples])
        datasets.warn_of_replacing(call, ["Filled"] * (mask_name != "Filled"), on)
    datasets.warn_of_replacing(call, ["Holes", "FilledSamples"], FIELD)
    if exposed := exposed - {"Filled", chosen_mask.name if chosen_mask else None}:
        call.warn(
            "The filled samples are no longer hidden or marked, and other arrays, such as "
            f'"{min(exposed)}", still have no data there. To fill one, add another Halvix Fill '
            "Holes, and set its Mask to Filled."
        )
    return datasets.assembled(call, outputs)
