# SPDX-License-Identifier: BSD-3-Clause
"""Relaxes each image of a dataset."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from vtkmodules.vtkCommonCore import vtkUnsignedCharArray
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes as Ghost

from .. import _core
from .._arrays import components_of
from .._calls import Call
from .._relaxation import WITH_COMPONENTS, Image, marker_in, solve
from .._structs import filled
from ..errors import BadInputError
from . import arrays, datasets, leaves_of, no_data
from .arrays import CELLS, FIELD, POINTS, Choice
from .grids import RECTILINEAR, geometry_of, grids_with, replace_array

_CONVERGENCE = ("Iterations", "Residual", "Converged", "ResidualHistory")


@dataclass
class _Leaf:
    image: Image
    array: Any
    on: int
    without_data: Any


def _input_of(leaf: Any, choice: Choice, on: int) -> Any:
    beside, count = choice.on(on), leaf.GetNumberOfElements(on)
    if choice.constant is not None:
        values = _core.View(np.full(count, choice.constant))
        return [values] if choice.property.lower() in WITH_COMPONENTS else values
    if (array := beside.find_in(leaf)[0]) is None:
        raise beside.missing_in([leaf])
    if choice.property.lower() in WITH_COMPONENTS:
        return components_of(arrays.rows_of(array, count))
    return arrays.scalars_of(choice, array, count)


def _leaf_of(leaf: Any, array: Any, on: int, others: list[Choice], fills_hidden: bool) -> _Leaf:
    inputs = {choice.property.lower(): _input_of(leaf, choice, on) for choice in others}
    without_data = no_data.hidden_samples_of(leaf, array, on)
    given = solved = arrays.rows_of(array, leaf.GetNumberOfElements(on))
    if fills_hidden and without_data is not None:
        values = given.to_numpy().astype(given.floating_type.name)
        values[without_data] = np.nan
        solved = _core.View(values)
    hidden = None if fills_hidden else no_data.hidden_samples_of(leaf, None, on)
    problem = filled(
        _core.RelaxationProblem,
        extent=datasets.extent_of(leaf, on),
        field=components_of(solved),
        hidden=no_data.as_flags(hidden),
        **geometry_of(leaf),
        **inputs,
    )
    flags = no_data.as_flags(without_data)
    image = Image(problem, components_of(given), inputs.get("source", []), flags)
    return _Leaf(image, array, on, without_data)


def _read(
    call: Call, data: Any, field: Choice, others: list[Choice], given: Any, fills_hidden: bool
) -> tuple[dict[int, _Leaf], Any]:
    """Blocks without the field pass through unchanged."""
    found = {
        place: _leaf_of(leaf, array, on, others, fills_hidden)
        for place, leaf, array, on in grids_with(data, field, RECTILINEAR)
    }
    has_domain = any(choice.property == "Domain" for choice in others)
    return found, marker_in(call, [leaf.image for leaf in found.values()], given, has_domain)


def _show_filled(output: Any, leaf: _Leaf, relaxed: Any) -> None:
    for on, bit in ((POINTS, int(Ghost.HIDDENPOINT)), (CELLS, int(Ghost.HIDDENCELL))):
        if (given := output.GetAttributes(on).GetArray(arrays.GHOSTS)) is None:
            continue
        ghosts = vtkUnsignedCharArray()
        ghosts.DeepCopy(given)
        output.GetAttributes(on).AddArray(ghosts)
        flags = arrays.numbers_of(ghosts, output.GetNumberOfElements(on))[:, 0]
        # Hidden cells would still hide filled points, and hidden points would hide filled cells.
        flags &= 0xFF ^ bit
        if on == leaf.on:
            flags[leaf.without_data & np.isnan(arrays.numbers_of(relaxed, len(flags))[:, 0])] |= bit
    no_data.unmask(output, arrays.name_of(relaxed))


def _put_into(output: Any, leaf: _Leaf, result: Any, fills_hidden: bool) -> None:
    attributes, relaxed = (
        output.GetAttributes(leaf.on),
        arrays.adopted_as(leaf.array, result.values),
    )
    replace_array(attributes, relaxed)
    if fills_hidden and leaf.without_data is not None:
        _show_filled(output, leaf, relaxed)
    if result.filled.size > 0:
        if arrays.name_of(relaxed) == "Filled":
            raise BadInputError(
                'Field is called "Filled", and GenerateFilledMask would replace it. Rename it.'
            )
        attributes.AddArray(arrays.adopted(result.filled, 1, "Filled"))
    how = result.convergence
    values = [how.iterations], [how.residual], [int(how.converged)], how.history
    for name, listed in zip(_CONVERGENCE, values, strict=True):
        datasets.set_field_data(output, name, listed)


def relax_dataset(
    call: Call,
    parameters: Any,
    array: Any,
    others: dict[str, Any],
    given: float | None,
    fills_hidden: bool,
    expects_holes: bool,
) -> Any:
    choices = [Choice.or_constant(name.capitalize(), value) for name, value in others.items()]
    leaves, parameters.missing_value = call.prepare(
        _read, call.dataset, Choice.of("Field", array), choices, given, fills_hidden
    )
    hidden = [leaf.without_data for leaf in leaves.values() if leaf.without_data is not None]
    holds_known = parameters.fixed == _core.Fixed.known or (
        parameters.fixed == _core.Fixed.auto and "mask" not in others
    )
    fills_holes = holds_known and parameters.equation == _core.Equation.diffusion
    if hidden and fills_holes and not fills_hidden and "domain" not in others:
        count = sum(map(np.count_nonzero, hidden))
        call.warn(
            f"{count} sample{' is' if count == 1 else 's are'} hidden, or marked by "
            f"{no_data.VALID_MASK}, and {'was' if count == 1 else 'were'} not taken as missing. To "
            "fill them, use Halvix Fill Holes, or turn FillHiddenSamples on. If they lie outside "
            "the problem, set Domain, or set Fixed to Border or Mask."
        )
    images = [leaf.image for leaf in leaves.values()]
    results = solve(call, images, parameters, expects_holes or fills_hidden or call.has_warned)

    outputs = [datasets.shallow_copy_of(leaf) for leaf in leaves_of(call.dataset)]
    for (place, leaf), result in zip(leaves.items(), results, strict=True):
        _put_into(outputs[place], leaf, result, fills_hidden)
    for on in {leaf.on for leaf in leaves.values()}:
        datasets.warn_of_replacing(call, ["Filled"] * parameters.filled_mask, on)
        datasets.warn_of_replacing(call, _CONVERGENCE, FIELD)
    return datasets.assembled(call, outputs)
