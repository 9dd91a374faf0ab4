# SPDX-License-Identifier: BSD-3-Clause
"""The points of all leaves of a dataset, as one set of particles."""

from typing import Any

import numpy as np
from vtkmodules import vtkCommonCore
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes as Ghost

from .. import _core
from .._calls import Call
from .._particles import Particles, warn_of_marker
from .._structs import filled
from ..errors import BadInputError
from . import arrays, no_data
from .arrays import CELLS, POINTS, Choice

FLOATS = (vtkCommonCore.VTK_FLOAT, vtkCommonCore.VTK_DOUBLE)


def column_of(call: Call, leaves: list[Any], choice: Choice, narrow: Any) -> tuple[Any, list[Any]]:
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
    if choice.property != "Arrays" and widths != {1}:
        raise BadInputError(
            f"{choice.property} is the {description}. Choose one with a single number for each "
            "particle."
        )
    views, types = [], set()
    for leaf, array in zip(leaves, found, strict=True):
        if array is None:
            call.warn(f"Some blocks lack the {description}, so their particles have zeros there.")
            views.append(_core.ArrayView())
            continue
        views.append(view := arrays.rows_of(array, leaf.GetNumberOfPoints()).reshaped([-1]))
        types.add(narrow if narrow and array.GetDataType() not in FLOATS else view.floating_type)
        # Hidden particles are dropped, whatever they hold.
        if not leaf.HasAnyBlankPoints():
            warn_of_marker(call, f"the {description}", view)
    return filled(_core.ParticleProperty, type=widest(types), components=widths.pop()), views


def widest(types: set[Any]) -> Any:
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


def particles_of(
    leaves: list[Any], positions: list[Any], columns: list[Any], roles: dict[str, Any]
) -> Particles:
    real = widest({view.floating_type for view in positions})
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
    return Particles(layout, sources, roles)
