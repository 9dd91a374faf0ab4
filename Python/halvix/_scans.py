# SPDX-License-Identifier: BSD-3-Clause
"""Cleans scans: outliers, normals and noise."""

from typing import Any, NamedTuple

from . import _core
from ._arrays import per_axis
from ._calls import Call
from ._smoothing import read_points
from ._structs import filled
from .errors import BadInputError


class Outliers(NamedTuple):
    """What `remove_outliers` gives for an array if it removes none: two values for each point."""

    is_outlier: Any
    mean_distances: Any


class Normals(NamedTuple):
    """What `point_normals` gives for an array: a unit vector and a number for each point."""

    normals: Any
    curvatures: Any


class Denoised(NamedTuple):
    """What `denoise` gives for an array: the moved points, and the noise's standard deviation."""

    points: Any
    noise: float


def _require_three_columns(points: Any) -> Any:
    if len(points.shape) == 2 and points.shape[1] == 2 and points.shape[0] != 3:
        raise BadInputError(
            f"points has the shape {points.shape}. A point on a surface needs 3 coordinates."
        )
    return points


def remove_outliers(
    points: Any,
    *,
    neighbors: int = 20,
    deviations: float = 2.0,
    remove: bool = True,
    **execution: Any,
) -> Any:
    """Removes the points that lie much further from their neighbours than the others do.

    Coincident points each count. Points that are not finite are outliers too.

    Parameters
    ----------
    points : array of shape (n, 3) or (n, 2), or VTK point set
        The blocks of a composite dataset are one cloud.
    neighbors : int
        The number of nearest other points whose mean distance is taken, from 1 to 128.
    deviations : float
        An outlier's mean distance exceeds the cloud's by this many standard deviations.
    remove : bool
        False keeps all points, and says which are outliers.
    **execution
        See `halvix.Execution`.

    Returns
    -------
    The remaining points, as the same kind of array, or as a dataset with the remaining cells and
    the field arrays OutlierCount and OutlierThreshold. Without `remove`, `Outliers(is_outlier,
    mean_distances)`, or the dataset with the point arrays Outlier and MeanDistance.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> sheet = np.random.default_rng(0).random((2000, 3)) * [1, 1, 0]
    >>> sheet[:5, 2] = 1, 2, 3, 4, 5
    >>> halvix.remove_outliers(sheet).shape
    (1995, 3)
    """
    with Call(remove_outliers, _core.ScanCleaner, points, execution) as call:
        parameters = filled(
            _core.OutlierParameters,
            neighbors=neighbors,
            deviations=deviations,
            generate_distances=not remove,
        )
        if call.dataset is not None:
            from ._vtk.scans import outliers_of_dataset

            return call.give(outliers_of_dataset(call, parameters))

        view = call.view(points, "points")
        found = call.run(
            [call.prepare(read_points, _core.ScanSource, view, None)],
            parameters,
            method="find_outliers",
        )
        is_outlier = call.give(found.outliers.shaped([-1]).as_bool())
        if remove:
            return call.give(view)[~is_outlier]
        return Outliers(is_outlier, call.give(found.mean_distances.shaped([-1])))


def point_normals(
    points: Any,
    *,
    neighbors: int = 20,
    orientation: str | None = None,
    viewpoint: Any = None,
    direction: Any = None,
    **execution: Any,
) -> Any:
    """The normal of the plane that is fitted to each point's nearest distinct points.

    A point that is not finite gets a normal of zeros.

    Parameters
    ----------
    points : array of shape (n, 3), or VTK point set
        The blocks of a composite dataset are one cloud.
    neighbors : int
        The number of points in each fit, the point itself included, from 3 to 128.
    orientation : "consistent", "viewpoint" or "direction"
        The first turns the normals of a connected surface the same way: outwards if it is closed,
        and else upwards. It is the default unless one of the next two is given.
    viewpoint : three numbers
        The scanner's position, towards which the normals point. The origin by default.
    direction : three numbers
        The normals point along this vector. Up, along z, by default.
    **execution
        See `halvix.Execution`.

    Returns
    -------
    `Normals(normals, curvatures)`, or the dataset with the point arrays Normals and Curvature. The
    curvature is the least eigenvalue of the neighbours' covariance over the sum of all three.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> ball = np.random.default_rng(0).normal(size=(2000, 3))
    >>> ball /= np.linalg.norm(ball, axis=1, keepdims=True)
    >>> bool((halvix.point_normals(ball).normals * ball).sum(axis=1).min() > 0.98)
    True
    """
    with Call(point_normals, _core.ScanCleaner, points, execution) as call:
        vectors = {"viewpoint": viewpoint, "direction": direction}
        given = {name: per_axis(at, 3, name) for name, at in vectors.items() if at is not None}
        parameters = filled(
            _core.NormalParameters,
            neighbors=neighbors,
            orientation=next(iter(given), None) if orientation is None else orientation,
            **given,
        )
        for name in given.keys() - {parameters.orientation.name}:
            call.warn(
                f"{name.title()} is {', '.join(f'{part:g}' for part in given[name])}, which has no "
                f"effect. To use it, set Orientation to {name.title()}."
            )
        if call.dataset is not None:
            from ._vtk.scans import normals_of_dataset

            return call.give(normals_of_dataset(call, parameters))

        source = call.prepare(
            read_points, _core.ScanSource, _require_three_columns(call.view(points, "points")), None
        )
        found = call.run([source], parameters, method="estimate_normals")
        return Normals(
            call.give(found.normals.shaped([-1, 3])), call.give(found.curvatures.shaped([-1]))
        )


def denoise(
    points: Any,
    *,
    noise: float = 0.0,
    max_displacement: float = 0.0,
    pinned: Any = None,
    displacement: bool = False,
    **execution: Any,
) -> Any:
    """Estimates the noise of a scan and removes about that much, keeping edges and thin parts.

    Points that lie on no surface, such as foliage, stay as they are, and so do points that are not
    finite. Coincident points move together.

    Parameters
    ----------
    points : array of shape (n, 3), or VTK point set
        The blocks of a composite dataset are one cloud. Cells and arrays are passed on.
    noise : float
        The standard deviation of the noise, in the unit of the coordinates. 0 estimates it.
    max_displacement : float
        No point ends further than this from where it began. 0 sets no limit.
    pinned : array of shape (n,), or for a dataset the name of a point array
        Where it is not zero, the point stays, and still guides its neighbours.
    displacement : bool
        For a dataset: give the point array Displacement.
    **execution
        See `halvix.Execution`.

    Returns
    -------
    `Denoised(points, noise)`, or the dataset with moved points and the field array Noise.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> random = np.random.default_rng(0)
    >>> sheet = np.c_[random.random((10000, 2)), random.normal(0, 0.003, 10000)]
    >>> points, noise = halvix.denoise(sheet)
    >>> round(noise, 3), bool(points[:, 2].std() < 0.001)
    (0.003, True)
    """
    with Call(denoise, _core.ScanCleaner, points, execution) as call:
        parameters = filled(
            _core.DenoisingParameters,
            noise=noise,
            max_displacement=max_displacement,
            displacement=displacement,
        )
        if call.dataset is not None:
            from ._vtk.scans import denoise_dataset

            return call.give(denoise_dataset(call, pinned, parameters))

        call.refuse(displacement=displacement)
        view = _require_three_columns(call.view(points, "points"))
        source = call.prepare(
            read_points, _core.ScanSource, view, call.optional_view(pinned, "pinned", masked_as=0)
        )
        found = call.run([source], parameters, method="denoise")
        return Denoised(call.give(found.sources[0].positions.shaped([-1, 3])), found.noise)
