# SPDX-License-Identifier: BSD-3-Clause
"""The nearest neighbours of each point."""

import operator
from typing import Any, NamedTuple

from . import _core
from ._arrays import positions_of
from ._calls import Call
from .errors import BadInputError


class Neighbors(NamedTuple):
    """What `nearest_neighbors` gives for an array: a row for each point, nearest first."""

    distances: Any
    indices: Any


def _read(_call: Call, points: Any) -> Any:
    return positions_of(points)


def nearest_neighbors(points: Any, k: int, **execution: Any) -> Any:
    """The k nearest other points of each point, exactly.

    A point is not its own neighbour, but one that coincides with it is. Equal distances are ordered
    by position, and then by index. Points that are not finite have no neighbours and are nobody's.
    Where a row runs out of neighbours, it has the index -1 and an infinite distance.

    Parameters
    ----------
    points : array of shape (n, 3) or (n, 2), or VTK dataset
        The points of a composite dataset are numbered through all its blocks.
    k : int
        From 1 to 128.
    **execution
        See `halvix.Execution`.

    Returns
    -------
    For an array, `Neighbors(distances, indices)`, two arrays of shape (n, k) of the same kind. For
    a dataset, a shallow copy with the point arrays NeighborDistances and NeighborIds.

    Examples
    --------
    >>> import halvix
    >>> distances, indices = halvix.nearest_neighbors([[0, 0], [1, 0], [1, 3]], 1)
    >>> distances.ravel().tolist(), indices.ravel().tolist()
    ([1.0, 1.0, 3.0], [1, 0, 1])
    """
    with Call(nearest_neighbors, _core.NearestNeighbors, points, execution) as call:
        if abs(k := operator.index(k)) >= 2**31:
            raise BadInputError(f"k is {k}. Give 1 to 128.")
        if call.dataset is not None:
            from ._vtk.neighbors import neighbors_in_dataset

            return call.give(neighbors_in_dataset(call, k))

        lists = call.run(call.prepare(_read, call.view(points, "points")), k)
        return Neighbors(*(call.give(a.shaped([-1, k])) for a in (lists.distances, lists.indices)))
