# SPDX-License-Identifier: BSD-3-Clause
"""The surfaces of a label map."""

from collections.abc import Set
from typing import Any

import numpy as np

from . import _core
from ._arrays import per_axis, small_array, steps_of
from ._calls import Call
from ._structs import filled
from ._surfaces import Mesh, Parts
from .errors import BadInputError


def _listed(values: Any) -> list[Any]:
    # NumPy would make floats of some lists of large integers.
    if isinstance(values, Set | list | tuple | range):
        return [value for item in values for value in _listed(item)]
    return list(np.ravel(small_array(values)).tolist())


def _as_label(value: Any, name: str) -> int:
    if isinstance(value, float) and value.is_integer():
        if abs(value) >= 2**53:
            raise BadInputError(
                f"{name} has {value:g}, and a floating-point number of 2^53 or more does not name "
                "one label. Leave it out: a marker for no data beyond 2^63 is background anyway, "
                "and SplitByLabel gives each label a block. halvix.label_surfaces also takes it "
                "as an int."
            )
    elif not isinstance(value, int):
        raise BadInputError(f"{name} has {value!r}. Give a whole number.")
    if not -(2**63) <= value < 2**64:
        raise BadInputError(f"{name} has {value}. Give a number that fits in 64 bits.")
    return int(value)


def _selection(labels: Any, background: Any) -> dict[str, Any]:
    """The parameters' fields, which hold a number of 2^63 or more by its bits."""
    if len(backgrounds := _listed(background)) != 1:
        raise BadInputError(
            f"Background is {background!r}. Give one whole number. To leave out several labels, "
            "list the others in Labels."
        )
    given = [_as_label(backgrounds[0], "Background")]
    given += [_as_label(label, "Labels") for label in _listed(() if labels is None else labels)]
    first, *others = [(label + 2**63) % 2**64 - 2**63 for label in given]
    return {"background": first, "labels": others, "are_unsigned": max(given) >= 2**63}


def _read(_call: Call, view: Any, spacing: list[float], origin: list[float]) -> list[Any]:
    # The last axis runs fastest.
    extent, steps = filled(_core.Extent, size=view.shape[::-1]), np.diag(spacing)[::-1].tolist()
    labels = view.reshaped([-1])
    return [filled(_core.LabelImage, extent=extent, labels=labels, origin=origin, steps=steps)]


def _columns_of(result: Any) -> dict[str, Any]:
    kinds = {"Label": np.int64, "Voxels": np.int64, "Volume": float, "Area": float}
    rows = result.table
    columns = {
        name: np.array([getattr(row, name.lower()) for row in rows], kind)
        for name, kind in kinds.items()
    }
    return columns | ({"Label": columns["Label"].view(np.uint64)} if result.are_unsigned else {})


def label_surfaces(
    image: Any,
    *,
    spacing: Any = None,
    origin: Any = None,
    labels: Any = (),
    background: int = 0,
    iterations: int = 16,
    split_by_label: bool = False,
    wide_connectivity: bool | None = None,
    array: Any = None,
    **execution: Any,
) -> Parts:
    """The closed surfaces of all labels of an image. Two labels share their interface.

    Parameters
    ----------
    image : array of whole numbers with three axes, or a VTK image
        Each value is one voxel. NaN and masked values count as background.
    spacing, origin : float, or one for each axis
        For an array: a voxel's size, and the centre of the first voxel.
    labels : sequence or set of int
        The labels to keep. Others count as background. Empty keeps all.
    background : int
        The label that gets no surface of its own.
    iterations : int
        Of smoothing, up to 100. Fewer than about 10 barely smooth. 0 gives the voxels' faces.
    split_by_label : bool
        For a dataset: give a block for each label, with its own outward-facing surface.
    wide_connectivity : bool
        Give 64-bit indices. By default, datasets get them and arrays do not.
    array : str
        For a dataset: the point or cell array. By default, its scalars.
    **execution
        See `halvix.Execution`.

    Returns
    -------
    `Parts(surface, table)`. The table has the columns Label, Voxels, Volume and Area. A `Mesh` has
    `boundary_labels`, and a dataset the cell array BoundaryLabels, with the label behind each
    triangle and the one in front.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> image = np.zeros((8, 8, 8), np.uint8)
    >>> image[1:4], image[4:6] = 3, 9
    >>> surface, table = halvix.label_surfaces(image, iterations=0)
    >>> table["Label"].tolist(), table["Volume"].tolist()
    ([3, 9], [192.0, 128.0])
    """
    with Call(label_surfaces, _core.LabelSurfaces, image, execution) as call:
        is_dataset = call.dataset is not None
        parameters = filled(
            _core.LabelParameters,
            **_selection(labels, background),
            iterations=iterations,
            wide_connectivity=is_dataset if wide_connectivity is None else wide_connectivity,
        )
        if is_dataset:
            from ._vtk.datasets import table_of
            from ._vtk.labels import label_dataset

            call.refuse(spacing=spacing, origin=origin)
            result, output = label_dataset(call, parameters, call.scalars_or(array), split_by_label)
            return Parts(call.give(output), call.give(table_of(_columns_of(result))))

        call.refuse(array=array, split_by_label=split_by_label)
        view = call.view(image, "image", parameters.background)
        if len(view.shape) != 3:
            raise BadInputError(f"image has the shape {view.shape}, and needs 3 axes.")
        place = steps_of(spacing, 3), per_axis(0 if origin is None else origin, 3, "origin")
        result = call.run(call.prepare(_read, view, *place), parameters)
        (made,) = result.surfaces
        mesh = Mesh(*(call.give(part.shaped([-1, 3])) for part in (made.points, made.connectivity)))
        mesh.boundary_labels = call.give(made.boundary_labels.shaped([-1, 2]))
        return Parts(mesh, _columns_of(result))
