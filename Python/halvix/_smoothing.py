# SPDX-License-Identifier: BSD-3-Clause
"""Removes noise from scanned points."""

from typing import Any

from . import _core
from ._arrays import positions_of, with_shape
from ._calls import Call
from ._structs import filled


def read_points(_call: Call, kind: type, points: Any, pinned: Any) -> Any:
    """A PointSource or a ScanSource."""
    positions = positions_of(points)
    if pinned is not None:
        pinned = with_shape(pinned, points.shape[:1], "pinned").reshaped([-1])
    return filled(kind, positions=positions, pinned=pinned)


def smooth_points(
    points: Any,
    *,
    iterations: int = 75,
    lambda_: float = 0.63,
    mu: float = -0.64,
    weights: str = "gaussian",
    neighbors: int = 40,
    ellipse_ratio: float = 0.65,
    max_displacement: float = 0.0,
    pinned: Any = None,
    graph: bool = False,
    displacement: bool = False,
    **execution: Any,
) -> Any:
    """Moves each point towards the surface that its neighbours lie on, with no mesh or normals.

    These are Taubin's steps on the elliptic Gabriel graph. Points that are not finite stay as they
    are, and coincident points move together.

    Parameters
    ----------
    points : array of shape (n, 3) or (n, 2), or VTK point set
        The blocks of a composite dataset are one cloud. Cells and arrays are passed on.
    iterations : int
        More remove more noise, and more fine detail.
    lambda_, mu : float
        The part of the way to the mean of its neighbours that a point goes in each iteration's two
        steps. Keep mu just below -lambda_, so that the second undoes the shrinking of the first.
    weights : "gaussian" or "regularized"
        The second evens out the spacing, and shrinks.
    neighbors : int
        How many of the nearest points are candidates for a point's edges, from 1 to 128.
    ellipse_ratio : float
        1 gives the Gabriel graph. Less keeps more edges, and smooths more.
    max_displacement : float
        No point ends further than this from where it began. 0 sets no limit.
    pinned : array of shape (n,), or for a dataset the name of a point array
        Where it is not zero, the point stays, and still guides its neighbours.
    graph : bool
        Also give the graph: as an array of pairs of indices, or as a dataset's cells.
    displacement : bool
        For a dataset: give the point array Displacement.
    **execution
        See `halvix.Execution`.

    Returns
    -------
    The moved points, as the same kind of array or dataset. For an array with `graph`, a pair of
    the points and the edges.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> sheet = np.random.default_rng(0).random((5000, 3)) * [1, 1, 0.02]
    >>> smoothed = halvix.smooth_points(sheet)
    >>> bool(smoothed[:, 2].std() < sheet[:, 2].std() / 2)
    True
    """
    with Call(smooth_points, _core.PointSmoother, points, execution) as call:
        parameters = filled(
            _core.SmoothingParameters,
            iterations=iterations,
            lambda_=lambda_,
            mu=mu,
            weights=weights,
            neighbors=neighbors,
            ellipse_ratio=ellipse_ratio,
            max_displacement=max_displacement,
            displacement=displacement,
            graph=graph,
        )
        if call.dataset is not None:
            from ._vtk.smoothing import smooth_dataset

            return call.give(smooth_dataset(call, pinned, parameters))

        call.refuse(displacement=displacement)
        view = call.view(points, "points")
        source = call.prepare(
            read_points, _core.PointSource, view, call.optional_view(pinned, "pinned", masked_as=0)
        )
        (smoothed,) = call.run([source], parameters).sources
        moved = call.give(smoothed.positions.shaped([-1, 3]).sliced(1, 0, view.shape[1]))
        return (moved, call.give(smoothed.edges.shaped([-1, 2]))) if graph else moved
