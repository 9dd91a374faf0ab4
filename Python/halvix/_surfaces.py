# SPDX-License-Identifier: BSD-3-Clause
"""Finishes surfaces: their parts, smoothing and decimation."""

from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arrays import positions_of
from ._calls import Call
from ._structs import filled
from .errors import BadInputError


class _Mesh(NamedTuple):
    vertices: Any
    faces: Any


class Mesh(_Mesh):
    """What the functions on surfaces give for arrays. It unpacks into the vertices and the faces.

    These are attributes only, and None where the function does not give them:

    normals: A unit vector for each vertex, on the side from which the faces turn anticlockwise.
    vertex_sources, face_sources: The input's row for each, so that `colours[vertex_sources]`
        carries values over.
    vertex_parts, face_parts: The number of the part that each belongs to.
    boundary_labels: The label behind each face, and the one in front.
    """

    normals: Any = None
    vertex_sources: Any = None
    face_sources: Any = None
    vertex_parts: Any = None
    face_parts: Any = None
    boundary_labels: Any = None


class Parts(NamedTuple):
    """What `surface_parts` and `label_surfaces` give.

    surface: A `Mesh`, or a dataset.
    table: A row for each part or label. It is a dict of NumPy arrays or, for a dataset, a vtkTable.
    """

    surface: Any
    table: Any


def _unpacked(surface: Any, faces: Any) -> tuple[Any, Any]:
    """A result of `contour` or of these functions starts with its vertices and its faces."""
    surface = surface.surface if isinstance(surface, Parts) else surface
    is_pair = faces is None and isinstance(surface, tuple) and len(surface) >= 2
    return (surface[0], surface[1]) if is_pair else (surface, faces)


def _read(_call: Call, vertices: Any, faces: Any) -> list[Any]:
    if len(faces.shape) != 2 or faces.shape[1] < 2:
        raise BadInputError(
            f"faces has the shape {faces.shape}, and needs a row of vertex indices for each face."
        )
    if faces.shape[0] in (3, 4) and faces.shape[1] > vertices.shape[0]:
        raise BadInputError(f"faces has the shape {faces.shape}. Transpose it.")
    cells = [_core.CellList() for _ in range(4)]
    corners = faces.shape[1]
    listed = filled(_core.CellList, connectivity=faces.reshaped([-1]), corners=corners)
    cells[1 if corners == 2 else 2] = listed
    return [filled(_core.PolyMesh, points=positions_of(vertices), cells=cells)]


def _run(call: Call, vertices: Any, faces: Any, parameters: Any) -> tuple[Any, Any]:
    """The algorithm's result, and its surface as the kind of thing that was given."""
    if call.dataset is not None:
        from ._vtk.surfaces import finish_dataset

        if faces is not None:
            raise BadInputError("faces is only for arrays. Leave it out.")
        result, output = finish_dataset(call, parameters)
        return result, call.give(output)
    if faces is None:
        raise BadInputError("faces is missing. Give it after the vertices, or give a dataset.")
    points, cells = call.view(vertices, "vertices"), call.view(faces, "faces")
    result = call.run(call.prepare(_read, points, cells), parameters)
    (made,) = result.pieces

    def given(array: Any, *shape: int) -> Any:
        return call.give(array.shaped([-1, *shape]))

    corners = 3 if isinstance(parameters, _core.DecimationParameters) else cells.shape[1]
    mesh = Mesh(
        call.give(made.points.shaped([-1, 3]).sliced(1, 0, points.shape[1])),
        faces if made.keeps_cells else given(made.connectivity[min(2, corners - 1)], corners),
    )
    if getattr(parameters, "normals", False):
        mesh.normals = given(made.point_normals, 3)
    if not made.keeps_cells:
        mesh.vertex_sources, mesh.face_sources = given(made.point_sources), given(made.cell_sources)
    if isinstance(parameters, _core.PartsParameters):
        mesh.vertex_parts, mesh.face_parts = given(made.point_parts), given(made.cell_parts)
    return result, mesh


def surface_parts(
    surface: Any,
    faces: Any = None,
    *,
    keep_largest: int = 0,
    min_area: float = 0.0,
    stitch_borders: bool = True,
    **execution: Any,
) -> Parts:
    """Numbers the connected parts of a surface by falling area, measures them, and keeps some.

    Parameters
    ----------
    surface : array of shape (n, 3), VTK poly data, or a result of `contour` and the like
        The blocks of a composite dataset are one surface.
    faces : array of integers
        With an array of vertices: a row of indices for each polygon, or of two for each segment.
    keep_largest : int
        How many parts to keep. 0 keeps all.
    min_area : float
        Smaller parts are dropped.
    stitch_borders : bool
        Join border edges that coincide, as where each face has vertices of its own.
    **execution
        See `halvix.Execution`.

    Returns
    -------
    `Parts(surface, table)`. A dataset has the arrays PartId. The table has the columns PartId,
    Area, Volume, Closed and Center. A volume is negative for a cavity, and NaN for an open part.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> volume = np.zeros((20, 20, 20))
    >>> volume[2:12, 2:12, 2:12] = volume[15, 15, 15] = 1
    >>> largest, table = halvix.surface_parts(halvix.contour(volume, 0.5), keep_largest=1)
    >>> table["Volume"].round().tolist()
    [986.0]
    """
    surface, faces = _unpacked(surface, faces)
    with Call(surface_parts, _core.SurfaceParts, surface, execution) as call:
        parameters = filled(
            _core.PartsParameters,
            keep_largest=keep_largest,
            min_area=min_area,
            stitch_borders=stitch_borders,
            always_extracts=call.dataset is None,
        )
        result, output = _run(call, surface, faces, parameters)
        table = result.table
        areas = table.areas.shaped([-1]).to_numpy()
        columns = {
            "PartId": np.arange(len(areas), dtype=np.int32),
            "Area": areas,
            "Volume": table.volumes.shaped([-1]).to_numpy(),
            "Closed": table.closed.shaped([-1]).as_bool().to_numpy(),
            "Center": table.centers.shaped([-1, 3]).to_numpy(),
        }
        if call.dataset is None:
            return Parts(output, columns)
        from ._vtk.datasets import table_of

        return Parts(output, call.give(table_of(columns)))


def smooth_surface(
    surface: Any,
    faces: Any = None,
    *,
    iterations: int = 20,
    pass_band: float = 0.1,
    smooth_borders: bool = False,
    stitch_borders: bool = True,
    normals: bool = False,
    **execution: Any,
) -> Any:
    """Smooths a surface along its edges without shrinking it, by Taubin's windowed sinc.

    Parameters
    ----------
    surface, faces, stitch_borders
        As for `surface_parts`.
    iterations : int
        More smooth more, up to what the pass band allows.
    pass_band : float
        From 0 to 2. Less smooths more.
    smooth_borders : bool
        Move the vertices of borders and lines along those, except at turns of over 15 degrees.
    normals : bool
        Give a normal for each vertex. Those that a dataset has are always renewed.
    **execution
        See `halvix.Execution`.

    Returns
    -------
    A `Mesh` with the same faces, or the dataset with its points moved.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> i, j, k = np.ogrid[-12:13, -12:13, -12:13]
    >>> steps = halvix.contour(i**2 + j**2 + k**2 < 100, 0.5, origin=-12)
    >>> vertices, faces = halvix.smooth_surface(steps)
    >>> radii = [np.linalg.norm(points, axis=1) for points in (steps.vertices, vertices)]
    >>> bool(radii[1].std() < 0.7 * radii[0].std())
    True
    """
    surface, faces = _unpacked(surface, faces)
    with Call(smooth_surface, _core.SurfaceSmoother, surface, execution) as call:
        parameters = filled(
            _core.SurfaceSmoothingParameters,
            iterations=iterations,
            pass_band=pass_band,
            smooth_borders=smooth_borders,
            stitch_borders=stitch_borders,
            normals=normals,
        )
        return _run(call, surface, faces, parameters)[1]


def decimate(
    surface: Any,
    faces: Any = None,
    *,
    target_reduction: float = 0.9,
    max_error: float = 0.0,
    keep_labels: bool = True,
    stitch_borders: bool = True,
    normals: bool = False,
    **execution: Any,
) -> Any:
    """Reduces the number of triangles, and keeps parts, handles and borders. No triangle flips.

    Parameters
    ----------
    surface, faces, stitch_borders
        As for `surface_parts`. Polygons are cut into triangles first.
    target_reduction : float
        The fraction of the triangles to remove. A warning says so if the topology allows less.
    max_error : float
        Stop before the surface moves further than this distance. 0 sets no limit.
    keep_labels : bool
        For a dataset: keep the outlines of blocks, of a texture's charts, and of the regions that a
        cell array of whole numbers marks.
    normals : bool
        Give a normal for each vertex. Those that a dataset has are always renewed.
    **execution
        See `halvix.Execution`.

    Returns
    -------
    A `Mesh`, or poly data whose points and cells have the values of their sources.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> i, j, k = np.ogrid[-12:13, -12:13, -12:13]
    >>> ball = halvix.contour(-np.sqrt(i**2 + j**2 + k**2), -10.1)
    >>> vertices, faces = halvix.decimate(ball)
    >>> round(len(faces) / len(ball.faces), 2)
    0.1
    """
    surface, faces = _unpacked(surface, faces)
    with Call(decimate, _core.Decimator, surface, execution) as call:
        parameters = filled(
            _core.DecimationParameters,
            target_reduction=target_reduction,
            max_error=max_error,
            keep_labels=keep_labels,
            stitch_borders=stitch_borders,
            normals=normals,
        )
        return _run(call, surface, faces, parameters)[1]
