# SPDX-License-Identifier: BSD-3-Clause
"""The gradient of a field, and what follows from that of a flow."""

from typing import Any, NamedTuple

from . import _core, _markers
from ._arrays import steps_of
from ._calls import Call
from ._contour import grid_of
from ._structs import filled
from .errors import BadInputError


class Derivatives(NamedTuple):
    """What `gradient` gives for an array. Those that were not asked for are None.

    gradient: The field's shape, and then an axis for the derivative along each of the grid's axes.
    divergence, q_criterion: The grid's shape.
    vorticity: The field's shape.
    """

    gradient: Any
    divergence: Any
    vorticity: Any
    q_criterion: Any


def _read(call: Call, field: Any, axes: int, spacing: list[float], given: Any) -> list[Any]:
    values = field.reshaped([-1])
    marker = _markers.stored_marker(values, given)
    likely = _markers.likely_marker(values) if marker is None else None
    call.warn(*_markers.warnings_of(given, marker is not None, likely))
    grid = grid_of(field.shape[:axes], spacing, [0] * axes, values=values, missing_value=marker)
    return [filled(_core.GridField, grid=grid, components=[*field.shape, 1][axes])]


def _reshaped(array: Any, shape: tuple[int, ...]) -> Any:
    """By the array's own library, since a view of the kernels has four axes at most."""
    if hasattr(array, "reshape"):
        return array.reshape(shape)
    return array.__array_namespace__().reshape(array, shape)


def gradient(
    field: Any,
    *,
    spacing: Any = None,
    vectors: bool | None = None,
    gradient: bool = True,
    divergence: bool = False,
    vorticity: bool = False,
    q_criterion: bool = False,
    missing_value: float | None = None,
    array: Any = None,
    result_array_name: str = "Gradient",
    divergence_array_name: str = "Divergence",
    vorticity_array_name: str = "Vorticity",
    q_criterion_array_name: str = "Q Criterion",
    **execution: Any,
) -> Any:
    """The gradient of a field, and the divergence, vorticity and Q-criterion of a flow.

    Parameters
    ----------
    field : array on a grid of 1 to 3 axes, or VTK dataset
        A grid gets central differences, which are one-sided at a border and beside NaN. A point of
        a mesh gets the mean of its cells' gradients. Both are the values of ParaView's Gradient.
    spacing : float, or one for each axis
        For an array: the distance between samples, 1 by default.
    vectors : bool
        For an array: its last axis holds components, of which the first points along the first
        axis. By default it does so if the array has four axes, or more than the gradient is wanted.
    gradient, divergence, vorticity, q_criterion : bool
        Whether to give these. The last three need three components.
    missing_value : float
        A marker, such as -9999, that is treated like NaN.
    array : str, or a pair such as ("CELLS", name)
        For a dataset: the array, by default the active scalars or the only array.
    result_array_name, divergence_array_name, vorticity_array_name, q_criterion_array_name : str
        For a dataset: the names of the new arrays.
    **execution
        See `halvix.Execution`.

    Returns
    -------
    For an array, `Derivatives` of arrays of the same kind, on the same device. For a dataset, a
    shallow copy with the new arrays.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> x, y, z = np.mgrid[:5, :5, :5]
    >>> whirl = np.stack([-3 * y, 3 * x, 0 * z], axis=-1)
    >>> float(halvix.gradient(whirl, q_criterion=True).q_criterion[2, 2, 2])
    9.0
    """
    wanted = Derivatives(gradient, divergence, vorticity, q_criterion)._asdict()
    names = {
        "result_array_name": result_array_name,
        "divergence_array_name": divergence_array_name,
        "vorticity_array_name": vorticity_array_name,
        "q_criterion_array_name": q_criterion_array_name,
    }
    with Call(_GRADIENT, _core.Gradient, field, execution) as call:
        given = _markers.given_marker(missing_value)
        if call.dataset is not None:
            from ._vtk.gradient import gradient_dataset

            call.refuse(spacing=spacing, vectors=vectors)
            chosen = {
                kind: name or (_GRADIENT.__kwdefaults__ or {})[keyword]
                for kind, (keyword, name) in zip(wanted, names.items(), strict=True)
                if wanted[kind]
            }
            return call.give(gradient_dataset(call, call.scalars_or(array), given, chosen))

        call.refuse(array=array, **names)
        view = call.view(field, "field")
        if vectors is None:
            vectors = len(view.shape) == 4 or divergence or vorticity or q_criterion
        axes = len(view.shape) - bool(vectors)
        if axes not in (1, 2, 3) or 0 in view.shape:
            raise BadInputError(
                f"field has the shape {view.shape}, and needs a grid of 1 to 3 axes with samples."
            )
        grids = call.prepare(_read, view, axes, steps_of(spacing, axes), given)
        (made,) = call.run(grids, [], filled(_core.GradientParameters, **wanted)).of_grids
        shape = [*view.shape]
        slopes = call.give(made.gradient.shaped([-1, 3]).sliced(1, 0, axes)) if gradient else None
        return Derivatives(
            _reshaped(slopes, (*shape, axes)) if gradient else None,
            call.give(made.divergence.shaped(shape[:axes])) if divergence else None,
            call.give(made.vorticity.shaped(shape)) if vorticity else None,
            call.give(made.q_criterion.shaped(shape[:axes])) if q_criterion else None,
        )


# Inside the function, its keyword hides its name.
_GRADIENT = gradient
