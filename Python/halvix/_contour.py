# SPDX-License-Identifier: BSD-3-Clause
"""Isosurfaces and isolines."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _core, _markers
from ._arrays import per_axis, small_array, steps_of, with_shape
from ._calls import Call
from ._structs import filled
from .errors import BadInputError


class _Mesh(NamedTuple):
    vertices: Any
    faces: Any
    normals: Any
    values: Any


class Surface(_Mesh):
    """What `contour` gives for an array. It unpacks as scikit-image's marching_cubes does.

    vertices: A row for each vertex, with its position along each of the array's axes.
    faces: A row of three vertex indices for each triangle, or of two for each segment of a line.
        Triangles turn anticlockwise about their normals, and those of scikit-image clockwise.
    normals: Unit vectors towards lower values, or with inside_out towards higher ones. None for
        lines, or if they were not asked for.
    values: The level of each vertex.
    gradients: An attribute only. None unless it was asked for.
    """

    gradients: Any = None


def levels_of(level: Any, grids: list[tuple[Any, Any, float | None]]) -> list[float]:
    """The given levels, or the middle of the data. A grid is its values, flags and marker."""
    if level is not None:
        levels = small_array(level)
        if levels.ndim > 1 or levels.dtype.kind not in "biuf":
            raise BadInputError(f"Isosurfaces is {level!r}. Give a number, or a list of numbers.")
        return np.ravel(levels).astype(float).tolist()  # type: ignore[no-any-return]
    ranges = [
        _core.range_of_data(values.on_host(), hidden or _markers.NOTHING_HIDDEN, marker)
        for values, hidden, marker in grids
    ]
    ends = [end for low, high in ranges if low <= high for end in (low, high)]
    return [min(ends) / 2 + max(ends) / 2] if ends else []


def grid_of(shape: Sequence[int], spacing: list[float], origin: list[float], **fields: Any) -> Any:
    """The grid of an array. The kernels' first axis is the one that runs fastest."""
    axes, steps = len(shape), np.diag([*spacing, 1, 1][:3])
    steps[:axes] = steps[axes - 1 :: -1].copy()
    return filled(
        _core.Grid,
        extent=filled(_core.Extent, size=[*shape[::-1], 1, 1][:3]),
        geometry=filled(_core.UniformGeometry, origin=[*origin, 0, 0][:3], steps=steps.tolist()),
        **fields,
    )


def _read(
    call: Call, volume: Any, spacing: list[float], origin: list[float], mask: Any, given: Any
) -> tuple[Any, tuple[Any, Any, float | None]]:
    values, hidden = volume.reshaped([-1]), None
    if mask is not None:
        outside = with_shape(mask, volume.shape, "mask").on_host().dense().to_numpy() == 0
        hidden = _core.Flags(_core.View(outside), 1)
    marker = _markers.stored_marker(values, given)
    likely = _markers.likely_marker(values, hidden) if marker is None else None
    call.warn(*_markers.warnings_of(given, marker is not None, likely))

    grid = grid_of(
        volume.shape, spacing, origin, values=values, missing_value=marker, hidden_samples=hidden
    )
    return grid, (values, hidden, likely if marker is None else marker)


def contour(
    volume: Any,
    level: Any = None,
    *,
    spacing: Any = None,
    origin: Any = None,
    mask: Any = None,
    missing_value: float | None = None,
    close_borders: bool = False,
    inside_out: bool = False,
    avoid_samples: bool = False,
    normals: bool = True,
    gradients: bool = False,
    precision: str = "auto",
    wide_connectivity: bool | None = None,
    array: Any = None,
    component: int | None = None,
    scalars: bool = True,
    interpolate_attributes: bool = True,
    global_ids: bool = False,
    join_blocks: bool = False,
    **execution: Any,
) -> Any:
    """The surfaces, or for 2D data the lines, on which the values equal a level.

    Parameters
    ----------
    volume : 2D or 3D array, or VTK dataset
        Cells that touch NaN, infinity or a masked element are left out. Grids and meshes of
        linear cells run on Halvix's kernels, and other datasets go to VTK's own filter.
    level : float or sequence of floats
        By default, the middle of the range of the data.
    spacing, origin : float, or one for each axis
        For an array: volume[i, j, k] lies at origin + (i, j, k) * spacing. They are 1 and 0 by
        default.
    mask : array
        For an array: cells that touch a False are left out.
    missing_value : float
        A marker, such as -9999, that is treated like NaN.
    close_borders : bool
        Cap the surface on the outer faces, so that it bounds a solid.
    inside_out : bool
        The inside is below the level, as for a signed distance. Turns normals, winding and caps.
    avoid_samples : bool
        Keep vertices off the samples, so that no triangle has zero area, and the surface is still
        manifold after equal float positions are merged, as readers of STL do.
    normals, gradients : bool
        Whether to give these for each vertex.
    precision : "auto", "single" or "double"
        Of the vertices. "auto" is single, unless that cannot resolve the spacing.
    wide_connectivity : bool
        Use 64-bit indices even where 32 would do. Datasets get them by default, arrays do not.
    array : str, or a pair such as ("CELLS", name)
        For a dataset: the array to contour, by default the active scalars or the only array.
    component : int
        For a dataset: the component of that array, by default the first.
    scalars, interpolate_attributes, global_ids : bool
        For a dataset: give each point's level, carry the other arrays over, number the points.
    join_blocks : bool
        For a composite dataset: contour conforming blocks as parts of one, with no cracks
        from a cell array and no caps between them.
    **execution
        See `halvix.Execution`.

    Returns
    -------
    For an array, a `Surface` of arrays of the same kind, on the same device. For a dataset, poly
    data, in the structure of the input if that is composite.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> i, j, k = np.ogrid[:40, :40, :40]
    >>> ball = -np.sqrt((i - 10) ** 2 + (j - 20) ** 2 + (k - 30) ** 2)
    >>> vertices, faces, normals, values = halvix.contour(ball, -8.5, spacing=(1, 1, 0.5))
    >>> vertices.mean(axis=0).round().tolist()
    [10.0, 20.0, 15.0]
    """
    with Call(contour, _core.Contour, volume, execution) as call:
        given = _markers.given_marker(missing_value)
        is_dataset = call.dataset is not None
        parameters = filled(
            _core.ContourParameters,
            close_borders=close_borders,
            precision=precision,
            wide_connectivity=is_dataset if wide_connectivity is None else wide_connectivity,
            normals=normals,
            gradients=gradients,
            scalars=scalars,
            global_ids=global_ids,
            inside_out=inside_out,
            avoid_samples=avoid_samples,
            join_blocks=join_blocks,
        )
        if is_dataset:
            from ._vtk.contour import contour_dataset

            call.refuse(spacing=spacing, origin=origin, mask=mask)
            settings = call.scalars_or(array), component or 0, given, bool(interpolate_attributes)
            return call.give(contour_dataset(call, level, parameters, *settings))

        call.refuse(array=array, component=component, scalars=scalars, global_ids=global_ids)
        call.refuse(interpolate_attributes=interpolate_attributes, join_blocks=join_blocks)
        view = call.view(volume, "volume")
        axes = len(view.shape)
        if axes not in (2, 3) or sum(size > 1 for size in view.shape) < 2:
            raise BadInputError(
                f"volume has the shape {view.shape}, and needs 2 or 3 axes, of which two are "
                "longer than 1."
            )
        grid, data = call.prepare(
            _read,
            view,
            steps_of(spacing, axes),
            per_axis(0 if origin is None else origin, axes, "origin"),
            call.optional_view(mask, "mask", masked_as=0),
            given,
        )
        parameters.level = levels_of(level, [data])
        (found,) = call.run([grid], parameters).surfaces

        def vectors(values: Any) -> Any:
            return call.give(values.shaped([-1, 3]).sliced(1, 0, axes))

        surface = Surface(
            vectors(found.points),
            call.give(found.connectivity.shaped([-1, found.corners_per_cell])),
            vectors(found.normals) if normals and found.corners_per_cell == 3 else None,
            call.give(found.scalars.shaped([-1])),
        )
        surface.gradients = vectors(found.gradients) if gradients else None
        return surface
