# SPDX-License-Identifier: BSD-3-Clause
"""Finds the nearest neighbours among the points of all leaves of a dataset."""

from typing import Any

import numpy as np
from vtkmodules.vtkCommonCore import vtkIdTypeArray
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes as Ghost

from .. import _core
from .._calls import Call
from . import arrays, datasets, leaves_of, no_data


def _positions_in(leaf: Any) -> Any:
    """Ghosts and hidden points take no part."""
    positions = datasets.points_of(leaf).to_numpy().reshape(-1, 3)
    unused = no_data.with_ghost_bits(leaf, arrays.POINTS, Ghost.DUPLICATEPOINT | Ghost.HIDDENPOINT)
    return positions if unused is None else np.where(unused[:, None], np.nan, positions)


def _read(_call: Call, data: Any) -> Any:
    parts = [_positions_in(leaf) for leaf in leaves_of(data) if datasets.has_elements(leaf)]
    joined = parts[0] if len(parts) == 1 else np.concatenate([np.empty((0, 3), "f4"), *parts])
    return _core.View(joined).reshaped([-1])


def neighbors_in_dataset(call: Call, k: int) -> Any:
    lists = call.run(call.prepare(_read, call.dataset), k)
    outputs, first = [datasets.shallow_copy_of(leaf) for leaf in leaves_of(call.dataset)], 0
    for output in filter(datasets.has_elements, outputs):
        end = first + output.GetNumberOfPoints() * k
        for name, values, empty in (
            ("NeighborDistances", lists.distances, None),
            ("NeighborIds", lists.indices, vtkIdTypeArray()),
        ):
            output.GetPointData().AddArray(
                arrays.adopted(values.sliced(first, end), k, name, empty)
            )
        first = end
    datasets.warn_of_replacing(call, ["NeighborDistances", "NeighborIds"])
    return datasets.assembled(call, outputs)
