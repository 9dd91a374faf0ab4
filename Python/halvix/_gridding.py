# SPDX-License-Identifier: BSD-3-Clause
"""Sums particles on a regular grid."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from . import _core
from ._arrays import per_axis
from ._calls import Call
from ._particles import Particles, box_of, domain_of, read_particles
from ._structs import filled
from .errors import BadInputError


class Grid(NamedTuple):
    """What `particles_to_grid` gives for an array. Axis 0 is along the points' first column.

    density: Sample [i, j, k] lies at origin + ((i, j, k) * spacing) @ directions.
    averages: For each of `arrays`, its mass-weighted average, which is 0 where no particle reaches.
    reached: True where a particle is nearer than the radius.
    """

    density: Any
    averages: dict[str, Any]
    reached: Any
    origin: tuple[float, ...]
    spacing: tuple[float, ...]
    radius: float
    directions: tuple[tuple[float, ...], ...]


def parameters_of(settings: Mapping[str, Any], axes: int, **roles: Any) -> Any:
    same = ("radius", "spacing", "weighting", "conserve_mass", "repeat_periodic_face")
    return filled(
        _core.GridParameters,
        shape=[*per_axis(settings["shape"], axes, "Dimensions"), 1][:3],
        domain=domain_of(settings, axes),
        covered=box_of(settings["covered"], axes),
        double_density=settings["double_density"],
        may_be_flat=[*map(bool, per_axis(settings["may_be_flat"], axes, "may_be_flat")), True][:3],
        **{name: settings[name] for name in same},
        **roles,
    )


def deposit(call: Call, particles: Particles, settings: Mapping[str, Any], axes: int) -> Any:
    parameters = parameters_of(settings, axes, **particles.roles)
    if parameters.weighting == _core.Weighting.volume and parameters.mass is not None:
        call.warn("Mass has no effect. To use it, set Weighting to Mass.")
    if parameters.spacing != 0 and parameters.shape[:axes] != [100] * axes:
        call.warn("Dimensions has no effect. To use it, set Spacing to 0.")
    if not parameters.repeat_periodic_face and not any(parameters.domain.periodic):
        call.warn("RepeatPeriodicFace has no effect. To use it, set Periodic.")
    grid = call.run(particles.layout, particles.sources, parameters)
    call.warn(*grid.warnings)
    if count := grid.not_finite:
        subject = "particle was" if count == 1 else "particles were"
        call.warn(f"{count} {subject} left out for a position that is not finite.")
    return grid


def particles_to_grid(
    points: Any,
    shape: Any = 100,
    *,
    spacing: float = 0.0,
    radius: float = 0.0,
    radius_array: Any = None,
    weighting: str = "mass",
    conserve_mass: bool = False,
    mass: Any = None,
    arrays: Any = None,
    box: Any = None,
    periodic: Any = False,
    tilt: Any = None,
    repeat_periodic_face: bool = True,
    covered: Any = None,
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
    spacing : float
        One step on all axes, in place of `shape`. Without a box, the samples lie at its multiples.
        On a periodic axis it is rounded to divide the period.
    radius : float
        Where the kernel ends. 0 is twice the larger of the mean particle spacing and the grid's.
    radius_array : array of shape (n,), or for a dataset the name of a point array
        A radius for each particle, such as the distances of `count_neighbors`.
    weighting : "mass" or "volume"
        The second weights by 1 over the number density at `radius`, which gives about 1 in a fluid.
    conserve_mass : bool
        Make the density times a cell's volume sum to the mass, at any radius.
    mass : array of shape (n,), number, or for a dataset the name of a point array
        1 by default.
    arrays : dict of arrays of shape (n,) or (n, components), or for a dataset a list of names
        The values to average. For a dataset, by default all numeric point arrays except ids.
    box : a pair (low, high) for each axis
        By default the particles' bounds, grown by the radius so that a fluid's surface closes.
    periodic : bool, or one for each axis
        Whether the box repeats.
    tilt : (xy, xz, yz), or in 2D xy
        As in LAMMPS: the cell's edges are (Lx, 0, 0), (xy, Ly, 0) and (xz, yz, Lz).
    repeat_periodic_face : bool
        If False, the last sample of a periodic axis lies one step before the face.
    covered : a pair (low, high) for each axis
        With a spacing and no box: a box that the grid covers too.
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
            "spacing": spacing,
            "weighting": weighting,
            "conserve_mass": conserve_mass,
            "tilt": tilt,
            "repeat_periodic_face": repeat_periodic_face,
            "covered": covered,
            "may_be_flat": may_be_flat,
            "double_density": double_density,
        }
        if call.dataset is not None:
            from ._vtk.gridding import grid_of_dataset

            return call.give(grid_of_dataset(call, mass, radius_array, arrays, settings))

        if not isinstance(arrays, Mapping | None):
            raise BadInputError('arrays is no dict. Give one such as {"speed": values}.')
        view = call.view(points, "points")
        named = [
            (name, call.view(one, f'arrays["{name}"]')) for name, one in (arrays or {}).items()
        ]
        given = call.optional_view(mass, "mass"), call.optional_view(radius_array, "radius_array")
        particles = call.prepare(read_particles, view, *given, named)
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
            tuple(tuple(along[:axes]) for along in grid.directions[:axes]),
        )
