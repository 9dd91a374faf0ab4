# SPDX-License-Identifier: BSD-3-Clause
"""Counts the neighbours of particles, and finds their clusters."""

from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._calls import Call
from ._particles import Particles, domain_of, read_particles
from ._structs import filled


class NeighborCounts(NamedTuple):
    """What `count_neighbors` gives for an array.

    counts: The other particles and periodic images within the radius.
    densities: The sum of the kernel of `particles_to_grid`, with the particle's own.
    distances: To the `nearest`-th nearest other particle, or None.
    table: The radial distribution, as NumPy arrays "R", "Pairs" and "G".
    """

    counts: Any
    densities: Any
    distances: Any
    table: dict[str, Any]
    radius: float


class Clusters(NamedTuple):
    """What `find_clusters` gives for an array.

    ids, sizes: For each particle, the number and the size of its cluster.
    table: For each number, the arrays "Size", "Mass" and "Center".
    """

    ids: Any
    sizes: Any
    table: dict[str, Any]
    linking_length: float


def _particles_of(call: Call, points: Any, mass: Any) -> tuple[Particles, int]:
    if call.dataset is not None:
        from ._vtk.analysis import particles_in

        return particles_in(call, mass), 3
    view, masses = call.view(points, "points"), call.optional_view(mass, "mass")
    return call.prepare(read_particles, view, masses, None, []), view.shape[1]


def count_neighbors(
    points: Any,
    radius: float = 0.0,
    *,
    nearest: int = 0,
    bins: int = 0,
    box: Any = None,
    periodic: Any = False,
    tilt: Any = None,
    **execution: Any,
) -> Any:
    """Counts each particle's neighbours, and stores no pairs.

    Parameters
    ----------
    points : array of shape (n, 3) or (n, 2), or VTK dataset
        All blocks of a composite dataset are one set. Ghosts and hidden points are no particles.
    radius : float
        Particles at most this far apart are neighbours. 0 is twice the median distance to the
        nearest distinct particle.
    nearest : int
        Also find the distance to that many-th nearest other particle, up to 128.
    bins : int
        Also find the radial distribution up to `radius`. It is 2D for flat data.
    box : a pair (low, high) for each axis
        By default the particles' bounds.
    periodic : bool, or one for each axis
        Whether the box repeats.
    tilt : (xy, xz, yz), or in 2D xy
        As in LAMMPS: the cell's edges are (Lx, 0, 0), (xy, Ly, 0) and (xz, yz, Lz).
    **execution
        See `halvix.Execution`.

    Returns
    -------
    For an array, `NeighborCounts`. For a dataset, a pair: a shallow copy with NeighborCount,
    NumberDensity and NeighborDistance, and a table.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> lattice = np.indices((4, 4, 4)).reshape(3, -1).T + 0.5
    >>> found = halvix.count_neighbors(lattice, 1.5, box=[(0, 4)] * 3, periodic=True)
    >>> np.unique(found.counts).tolist()
    [18]
    """
    with Call(count_neighbors, _core.ParticleNeighbors, points, execution) as call:
        particles, axes = _particles_of(call, points, None)
        domain = domain_of({"box": box, "periodic": periodic, "tilt": tilt}, axes)
        parameters = filled(
            _core.NeighborParameters, domain=domain, radius=radius, nearest=nearest, bins=bins
        )
        found = call.run(particles.layout, particles.sources, parameters)
        call.warn(*found.warnings)
        pairs = np.array(found.pairs, np.int64)
        table = {"R": np.array(found.centers), "Pairs": pairs, "G": np.array(found.distribution)}
        arrays = {"NeighborCount": found.counts, "NumberDensity": found.densities}
        arrays |= {"NeighborDistance": found.distances} if nearest else {}
        if call.dataset is not None:
            from ._vtk.analysis import with_arrays

            return with_arrays(call, arrays, ("Radius", found.radius), table)
        counts, densities, *distances = (call.give(one.shaped([-1])) for one in arrays.values())
        return NeighborCounts(counts, densities, next(iter(distances), None), table, found.radius)


def find_clusters(
    points: Any,
    linking_length: float = 0.0,
    *,
    min_size: int = 1,
    remove_small: bool = False,
    mass: Any = None,
    box: Any = None,
    periodic: Any = False,
    tilt: Any = None,
    **execution: Any,
) -> Any:
    """Finds the groups of particles that short distances link: friends of friends.

    Parameters
    ----------
    points : array of shape (n, 3) or (n, 2), or VTK dataset
        All blocks of a composite dataset are one set. Ghosts and hidden points are no particles.
    linking_length : float
        Particles at most this far apart belong together. 0 is a fifth of the mean spacing.
    min_size : int
        Smaller clusters get the number -1, and no row in the table.
    remove_small : bool
        For a dataset: give only the particles that have a number, as vertices.
    mass : array of shape (n,), number, or for a dataset the name of a point array
        1 by default.
    box : a pair (low, high) for each axis
        By default the particles' bounds.
    periodic : bool, or one for each axis
        Whether the box repeats.
    tilt : (xy, xz, yz), or in 2D xy
        As in LAMMPS: the cell's edges are (Lx, 0, 0), (xy, Ly, 0) and (xz, yz, Lz).
    **execution
        See `halvix.Execution`.

    Returns
    -------
    For an array, `Clusters`, numbered by falling size. For a dataset, a pair: a shallow copy with
    ClusterId and ClusterSize, and a table.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> points = np.array([[0.5, 5], [5, 5], [9.75, 5]])
    >>> found = halvix.find_clusters(points, 1, box=[(0, 10)] * 2, periodic=True)
    >>> found.ids.tolist(), found.table["Center"][0].round(3).tolist()
    ([0, 1, 0], [0.125, 5.0])
    """
    with Call(find_clusters, _core.ParticleClusters, points, execution) as call:
        particles, axes = _particles_of(call, points, mass)
        parameters = filled(
            _core.ClusterParameters,
            domain=domain_of({"box": box, "periodic": periodic, "tilt": tilt}, axes),
            linking_length=linking_length,
            min_size=min_size,
            mass=particles.roles.get("mass"),
        )
        if call.dataset is None:
            call.refuse(remove_small=remove_small)
        found = call.run(particles.layout, particles.sources, parameters)
        call.warn(*found.warnings)
        rows = found.masses.size
        table = {
            "Size": found.cluster_sizes.shaped([rows]),
            "Mass": found.masses.shaped([rows]),
            "Center": found.centers.shaped([rows, 3]),
        }
        if call.dataset is not None:
            from ._vtk.analysis import with_arrays

            if remove_small and min_size == 1:
                call.warn("RemoveSmall has no effect. To use it, set MinimumSize above 1.")
            columns = {"ClusterId": np.arange(rows)} | {k: v.to_numpy() for k, v in table.items()}
            arrays = {"ClusterId": found.ids, "ClusterSize": found.sizes}
            length = "LinkingLength", found.linking_length
            return with_arrays(call, arrays, length, columns, remove_small)
        given = {name: call.give(column) for name, column in table.items()}
        given["Center"] = given["Center"][:, :axes]
        ids, sizes = (call.give(one.shaped([-1])) for one in (found.ids, found.sizes))
        return Clusters(ids, sizes, given, found.linking_length)
