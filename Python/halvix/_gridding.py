# SPDX-License-Identifier: BSD-3-Clause
"""Sums particles on a regular grid."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from . import _core, _markers
from ._arrays import per_axis, positions_of, small_array, with_shape
from ._calls import Call
from ._structs import filled
from .errors import BadInputError


class Grid(NamedTuple):
    """What `particles_to_grid` gives for an array. Axis 0 is along the points' first column.

    density: Sample [i, j, k] lies at origin + (i, j, k) * spacing.
    averages: For each of `arrays`, its mass-weighted average, which is 0 where no particle reaches.
    reached: True where a particle is nearer than the radius.
    """

    density: Any
    averages: dict[str, Any]
    reached: Any
    origin: tuple[float, ...]
    spacing: tuple[float, ...]
    radius: float


@dataclass
class Particles:
    """The algorithm's input. `roles` has those fields of GridParameters that index properties."""

    layout: Any
    sources: list[Any]
    roles: dict[str, Any] = field(default_factory=dict)


def warn_of_marker(call: Call, description: str, values: Any) -> None:
    if (marker := _markers.likely_marker(values, None, 2**24)) is not None:
        call.warn(
            f"The value {marker:g} of {description} lies far from all others, and is averaged "
            "with them. If it stands for no data, remove those particles with Threshold, or make "
            "it NaN."
        )


def box_of(box: Any, axes: int) -> Any:
    if box is None:
        return None
    faces = small_array(box)
    if faces.shape not in ((axes, 2), (2 * axes,)) or faces.dtype.kind not in "iuf":
        raise BadInputError(f"Box is {box!r}. Give a pair (low, high) for each of {axes} axes.")
    low, high = ([*ends, 0][:3] for ends in faces.reshape(axes, 2).T.tolist())
    # ParaView fills Box with the particles' bounds, rounding and all.
    return _core.flattened(filled(_core.Box, low=low, high=high), 0)


def deposit(call: Call, particles: Particles, settings: Mapping[str, Any], axes: int) -> Any:
    domain = filled(
        _core.ParticleDomain,
        box=box_of(settings["box"], axes),
        periodic=[*map(bool, per_axis(settings["periodic"], axes, "Periodic")), False][:3],
    )
    parameters = filled(
        _core.GridParameters,
        shape=[*per_axis(settings["shape"], axes, "Dimensions"), 1][:3],
        radius=settings["radius"],
        domain=domain,
        double_density=settings["double_density"],
        may_be_flat=[*map(bool, per_axis(settings["may_be_flat"], axes, "may_be_flat")), True][:3],
        **particles.roles,
    )
    grid = call.run(particles.layout, particles.sources, parameters)
    call.warn(*grid.warnings)
    if count := grid.not_finite:
        subject = "particle was" if count == 1 else "particles were"
        call.warn(f"{count} {subject} left out for a position that is not finite.")
    return grid


def _read(call: Call, points: Any, mass: Any, arrays: list[tuple[str, Any]]) -> Particles:
    positions, count = positions_of(points), points.shape[0]
    views = [
        with_shape(view, (count, *view.shape[1:2]), f'arrays["{name}"]') for name, view in arrays
    ]
    for (name, _), view in zip(arrays, views, strict=True):
        warn_of_marker(call, f'the array "{name}"', view.reshaped([-1]))
    if mass is not None:
        views.append(with_shape(mass, (count,), "mass"))
        warn_of_marker(call, "Mass", views[-1].reshaped([-1]))
    properties = [
        filled(
            _core.ParticleProperty, type=view.floating_type, components=math.prod(view.shape[1:])
        )
        for view in views
    ]
    flat = [view.reshaped([-1]) for view in views]
    return Particles(
        filled(_core.ParticleLayout, position_type=points.floating_type, properties=properties),
        [filled(_core.ParticleSource, count=count, positions=positions, properties=flat)],
        {"averaged": list(range(len(arrays))), "mass": None if mass is None else len(arrays)},
    )


def particles_to_grid(
    points: Any,
    shape: Any = 100,
    *,
    radius: float = 0.0,
    mass: Any = None,
    arrays: Any = None,
    box: Any = None,
    periodic: Any = False,
    may_be_flat: Any = True,
    double_density: bool = False,
    **execution: Any,
) -> Any:
    """Sums particles on a regular grid with the cubic spline kernel of SPH.

    Parameters
    ----------
    points : array of shape (n, 3) or (n, 2), or VTK dataset
        All blocks of a composite dataset are one set. Ghosts and hidden points are left out.
    shape : int, or one for each axis
        The samples from face to face of the box. A flat axis has one.
    radius : float
        Where the kernel ends. 0 is twice the larger of the mean particle spacing and the grid's.
    mass : array of shape (n,), number, or for a dataset the name of a point array
        1 by default.
    arrays : dict of arrays of shape (n,) or (n, components), or for a dataset a list of names
        The values to average. For a dataset, by default all numeric point arrays except ids.
    box : a pair (low, high) for each axis
        By default the particles' bounds, grown by the radius so that a fluid's surface closes.
    periodic : bool, or one for each axis
        Whether the box repeats.
    may_be_flat : bool, or one for each axis
        Without a box: whether particles in a plane give a flat grid, with a density per area.
    double_density : bool
        Give the density in double even where float would hold it.
    **execution
        See `halvix.Execution`.

    Returns
    -------
    For an array, a `Grid` of arrays of the same kind. For a dataset, an image with Density, the
    averages and vtkValidPointMask.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> points = np.random.default_rng(0).random((20000, 3))
    >>> grid = halvix.particles_to_grid(points, 16, box=[(0, 1)] * 3, periodic=True)
    >>> grid.density.shape, float(np.round(grid.density.mean(), -3))
    ((16, 16, 16), 20000.0)
    """
    with Call(particles_to_grid, _core.ParticlesToGrid, points, execution) as call:
        settings = {
            "shape": shape,
            "radius": radius,
            "box": box,
            "periodic": periodic,
            "may_be_flat": may_be_flat,
            "double_density": double_density,
        }
        if call.dataset is not None:
            from ._vtk.gridding import grid_of_dataset

            return call.give(grid_of_dataset(call, mass, arrays, settings))

        if not isinstance(arrays, Mapping | None):
            raise BadInputError('arrays is no dict. Give one such as {"speed": values}.')
        view = call.view(points, "points")
        named = [
            (name, call.view(one, f'arrays["{name}"]')) for name, one in (arrays or {}).items()
        ]
        particles = call.prepare(_read, view, call.optional_view(mass, "mass"), named)
        axes = view.shape[1]
        grid = deposit(call, particles, settings, axes)
        sizes = grid.extent.size[:axes]

        def in_array_order(values: Any, components: tuple[int, ...] = ()) -> Any:
            order = [*reversed(range(axes)), axes][: axes + len(components)]
            return values.shaped([*sizes[::-1], *components]).transposed(order).dense()

        return Grid(
            call.give(in_array_order(grid.density)),
            {
                name: call.give(in_array_order(average, given.shape[1:]))
                for (name, given), average in zip(named, grid.averages, strict=True)
            },
            call.give(in_array_order(grid.reached).as_bool()),
            tuple(grid.origin[:axes]),
            tuple(grid.spacing[:axes]),
            grid.radius,
        )
