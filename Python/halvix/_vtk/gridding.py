# SPDX-License-Identifier: BSD-3-Clause
"""Puts the points of all leaves of a dataset on one image."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from vtkmodules import vtkCommonCore
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes as Ghost
from vtkmodules.vtkCommonDataModel import vtkImageData

from .. import _core
from .._calls import Call
from .._gridding import Particles, deposit, warn_of_marker
from .._structs import filled
from ..errors import BadInputError
from . import arrays, arrays_of, datasets, leaves_of, no_data
from .arrays import CELLS, FIELD, POINTS, Choice
from .no_data import VALID_MASK

_DENSITY = "Density"
_BOOKKEEPING = ("OwnerBlock", "OwnerIndex", "PeriodicImage", arrays.GHOSTS, VALID_MASK)
_FLOATS = (vtkCommonCore.VTK_FLOAT, vtkCommonCore.VTK_DOUBLE)

# Such as "id", "ParticleIds" and "atom_id", but not "humid" or "ACID".
_NAME_OF_IDS = re.compile(r"(^|[^A-Za-z])(id|Id|ID)[sS]*$|[a-z](Id|ID)[sS]*$")


def _holds_measurements(leaf: Any, array: Any) -> bool:
    """Integers count unless they look like ids: a reader stores whole measurements as integers."""
    identifies = {*arrays.roles_of(leaf.GetPointData(), array)} & {*arrays.IDS}
    is_id = array.GetDataType() == vtkCommonCore.VTK_ID_TYPE or _NAME_OF_IDS.search(
        arrays.name_of(array)
    )
    return array.GetDataType() in _FLOATS or bool(array.IsNumeric() and not (identifies or is_id))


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


def _column_of(call: Call, leaves: list[Any], choice: Choice, narrow: Any) -> tuple[Any, list[Any]]:
    """An array's property, and its values in each leaf. Integers become `narrow`, if set."""
    if choice.constant is not None:
        constants = [np.full(leaf.GetNumberOfPoints(), choice.constant) for leaf in leaves]
        return filled(_core.ParticleProperty, type=_core.ScalarType.float64), [
            *map(_core.View, constants)
        ]
    found = [choice.find_in(leaf)[0] for leaf in leaves]
    description = f'point array "{choice.name}"'
    widths = {array.GetNumberOfComponents() for array in found if array is not None}
    if not widths:
        raise choice.missing_in(leaves)
    if len(widths) > 1:
        raise BadInputError(
            f"The {description} has {min(widths)} components in one dataset and {max(widths)} in "
            "another. Rename it in one, or remove it with Pass Arrays."
        )
    if choice.property == "Mass" and widths != {1}:
        raise BadInputError(
            f"Mass is the {description}. Choose one with a single number for each particle."
        )
    views, types = [], set()
    for leaf, array in zip(leaves, found, strict=True):
        if array is None:
            call.warn(f"Some blocks lack the {description}, so their particles have zeros there.")
            views.append(_core.ArrayView())
            continue
        views.append(view := arrays.rows_of(array, leaf.GetNumberOfPoints()).reshaped([-1]))
        types.add(narrow if narrow and array.GetDataType() not in _FLOATS else view.floating_type)
        # Hidden particles are dropped, whatever they hold.
        if not leaf.HasAnyBlankPoints():
            warn_of_marker(call, f"the {description}", view)
    return filled(_core.ParticleProperty, type=_widest(types), components=widths.pop()), views


def _widest(types: set[Any]) -> Any:
    return (
        _core.ScalarType.float64 if _core.ScalarType.float64 in types else _core.ScalarType.float32
    )


def _skipped_in(leaf: Any) -> Any:
    """The points that are ghosts or hidden, by their own flags or else by their vertices'."""
    skipped = no_data.with_ghost_bits(leaf, POINTS, Ghost.DUPLICATEPOINT | Ghost.HIDDENPOINT)
    cells = no_data.with_ghost_bits(leaf, CELLS, Ghost.DUPLICATECELL | Ghost.HIDDENCELL)
    if leaf.GetPointGhostArray() is not None or cells is None or leaf.GetMaxCellSize() != 1:
        return skipped
    vertices = leaf.GetVerts() if leaf.IsA("vtkPolyData") else leaf.GetCells()
    skipped = np.zeros(leaf.GetNumberOfPoints(), bool)
    points = arrays.numbers_of(vertices.GetConnectivityArray(), len(cells))[cells, 0]
    skipped[points[(points >= 0) & (points < len(skipped))]] = True
    return skipped


def _is_masked(leaves: list[Any], name: str) -> bool:
    """Whether the input's mask covers the array in all leaves that have it."""
    found = [(leaf, leaf.GetPointData().GetArray(name)) for leaf in leaves]
    return all(one is None or no_data.valid_mask_for(leaf, one) is not None for leaf, one in found)


def _read(
    call: Call, data: Any, mass: Choice | None, listed: list[str] | None
) -> tuple[Particles, list[str]]:
    leaves = list(filter(datasets.has_elements, leaves_of(data)))
    positions = [datasets.points_of(leaf) for leaf in leaves]
    real = _widest({view.floating_type for view in positions})
    names = _names_to_average(call, leaves, listed)
    # Wide integers would force all sums into double.
    narrow = real if listed is None else None
    columns = [
        _column_of(call, leaves, Choice("Arrays", name, (POINTS,)), narrow) for name in names
    ]
    roles: dict[str, Any] = {"averaged": list(range(len(names)))}
    if mass and leaves:
        roles["mass"] = len(columns)
        columns.append(_column_of(call, leaves, mass, None))
    if masked := [index for index, name in enumerate(names) if _is_masked(leaves, name)]:
        roles.update(valid=len(columns), masked=masked)
        columns.append(_column_of(call, leaves, Choice("Arrays", VALID_MASK, (POINTS,)), real))
    sources = [
        filled(
            _core.ParticleSource,
            count=leaf.GetNumberOfPoints(),
            positions=positions[place],
            properties=[views[place] for _, views in columns],
            skipped=no_data.as_flags(_skipped_in(leaf)),
        )
        for place, leaf in enumerate(leaves)
    ]
    properties = [description for description, _ in columns]
    layout = filled(_core.ParticleLayout, position_type=real, properties=properties)
    return Particles(layout, sources, roles), names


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


def grid_of_dataset(call: Call, mass: Any, listed: Any, settings: Mapping[str, Any]) -> Any:
    listed = None if listed is None else np.ravel(listed).tolist()
    if not all(isinstance(name, str) for name in listed or ()):
        raise BadInputError("With a dataset, Arrays is a list of the names of its point arrays.")
    choice = None if mass is None else Choice.or_constant("Mass", mass).on(POINTS)
    particles, names = call.prepare(_read, call.dataset, choice, listed)
    grid = deposit(call, particles, settings, 3)

    image = vtkImageData()
    image.SetExtent([end for size in grid.extent.size for end in (0, size - 1)])
    image.SetOrigin(grid.origin)
    image.SetSpacing(grid.spacing)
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
