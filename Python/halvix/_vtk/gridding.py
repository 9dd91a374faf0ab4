# SPDX-License-Identifier: BSD-3-Clause
"""Puts the points of all leaves of a dataset on one image."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from vtkmodules import vtkCommonCore
from vtkmodules.vtkCommonDataModel import vtkImageData

from .._calls import Call
from .._gridding import deposit
from .._particles import Particles
from ..errors import BadInputError
from . import arrays, arrays_of, datasets, leaves_of, no_data
from .arrays import FIELD, POINTS, Choice
from .no_data import VALID_MASK
from .particles import FLOATS, column_of, particles_of, widest

_DENSITY = "Density"
_BOOKKEEPING = ("OwnerBlock", "OwnerIndex", "PeriodicImage", arrays.GHOSTS, VALID_MASK)

# Such as "id", "ParticleIds" and "atom_id", but not "humid" or "ACID".
_NAME_OF_IDS = re.compile(r"(^|[^A-Za-z])(id|Id|ID)[sS]*$|[a-z](Id|ID)[sS]*$")


def _holds_measurements(leaf: Any, array: Any) -> bool:
    """Integers count unless they look like ids: a reader stores whole measurements as integers."""
    identifies = {*arrays.roles_of(leaf.GetPointData(), array)} & {*arrays.IDS}
    is_id = array.GetDataType() == vtkCommonCore.VTK_ID_TYPE or _NAME_OF_IDS.search(
        arrays.name_of(array)
    )
    return array.GetDataType() in FLOATS or bool(array.IsNumeric() and not (identifies or is_id))


def _names_to_average(call: Call, leaves: list[Any], listed: list[str] | None) -> list[str]:
    present: dict[str, bool] = {}
    for leaf in leaves:
        for array in arrays_of(leaf.GetPointData()):
            present.setdefault(arrays.name_of(array), _holds_measurements(leaf, array))
    for name in listed or ():
        if leaves and name not in present:
            raise BadInputError(
                f'Arrays names "{name}", and the particles have no such array. Choose among those '
                "that they have."
            )
        if name == VALID_MASK:
            call.warn(
                f'Arrays names "{name}", which is left out, since the grid has a mask of its own. '
                "To average it, copy it to another name with Calculator."
            )
    wanted = [name for name in present if (present[name] if listed is None else name in listed)]
    return [name for name in wanted if name and name not in _BOOKKEEPING]


def _is_masked(leaves: list[Any], name: str) -> bool:
    """Whether the input's mask covers the array in all leaves that have it."""
    found = [(leaf, leaf.GetPointData().GetArray(name)) for leaf in leaves]
    return all(one is None or no_data.valid_mask_for(leaf, one) is not None for leaf, one in found)


def _read(
    call: Call, data: Any, mass: Choice | None, radii: Choice | None, listed: list[str] | None
) -> tuple[Particles, list[str]]:
    leaves = list(filter(datasets.has_elements, leaves_of(data)))
    positions = [datasets.points_of(leaf) for leaf in leaves]
    real = widest({view.floating_type for view in positions})
    names = _names_to_average(call, leaves, listed)
    # Wide integers would force all sums into double.
    narrow = real if listed is None else None
    columns = [column_of(call, leaves, Choice("Arrays", name, (POINTS,)), narrow) for name in names]
    roles: dict[str, Any] = {"averaged": list(range(len(names)))}
    for role, choice in ("mass", mass), ("radii", radii):
        if choice and leaves:
            roles[role] = len(columns)
            columns.append(column_of(call, leaves, choice, None))
    if masked := [index for index, name in enumerate(names) if _is_masked(leaves, name)]:
        roles.update(valid=len(columns), masked=masked)
        columns.append(column_of(call, leaves, Choice("Arrays", VALID_MASK, (POINTS,)), real))
    return particles_of(leaves, positions, columns, roles), names


def _add_averages(leaves: list[Any], names: list[str], grid: Any, image: Any) -> None:
    given = []
    for name, average in zip(names, grid.averages, strict=True):
        attributes = next(a for a in (leaf.GetPointData() for leaf in leaves) if a.HasArray(name))
        model = attributes.GetArray(name)
        array, roles = arrays.adopted_as(model, average), arrays.roles_of(attributes, model)
        while name == _DENSITY or (name != model.GetName() and name in names):
            name = f"Particle{name}"
        array.SetName(name)
        # An average of ids identifies nothing.
        arrays.add_with_roles(
            image.GetPointData(), array, [] if {*roles} & {*arrays.IDS} else roles
        )
        given.append(name)
    no_data.set_masked_arrays(image, given)


def grid_of_dataset(
    call: Call, mass: Any, radii: Any, listed: Any, settings: Mapping[str, Any]
) -> Any:
    listed = None if listed is None else np.ravel(listed).tolist()
    if not all(isinstance(name, str) for name in listed or ()):
        raise BadInputError("With a dataset, Arrays is a list of the names of its point arrays.")
    choice = None if mass is None else Choice.or_constant("Mass", mass).on(POINTS)
    lengths = None if radii is None else Choice.of("RadiusArray", radii).on(POINTS)
    particles, names = call.prepare(_read, call.dataset, choice, lengths, listed)
    grid = deposit(call, particles, settings, 3)

    image = vtkImageData()
    image.SetExtent([end for size in grid.extent.size for end in (0, size - 1)])
    image.SetOrigin(grid.origin)
    image.SetSpacing(grid.spacing)
    image.SetDirectionMatrix(np.transpose(grid.directions).ravel())
    leaves = list(filter(datasets.has_elements, leaves_of(call.dataset)))
    if grid.density.size > 0:
        image.GetPointData().SetScalars(arrays.adopted(grid.density, 1, _DENSITY))
        _add_averages(leaves, names, grid, image)
        mask = arrays.adopted(grid.reached, 1, VALID_MASK, vtkCommonCore.vtkCharArray())
        image.GetPointData().AddArray(mask)
    datasets.set_field_data(image, "Radius", [grid.radius])
    datasets.set_field_data(image, "HalvixBackend", [call.summary])
    datasets.warn_of_replacing(call, ["Radius"], FIELD)
    for source in (call.dataset, *leaves[:1]):
        datasets.pass_field_data(source, image)
    return image
