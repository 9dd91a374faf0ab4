# SPDX-License-Identifier: BSD-3-Clause
"""Fills holes, and finds steady states, on images."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from . import _core, _markers
from ._arrays import components_of, per_axis, steps_of, with_shape
from ._calls import Call
from ._structs import filled
from .errors import BadInputError

# The optional inputs, by keyword. Only these two may have several components.
_OTHERS = ("source", "conductivity", "coefficients", "mask", "domain")
WITH_COMPONENTS = ("source", "coefficients")


class Relaxed(NamedTuple):
    """What `relax` gives for an array with `full_output`.

    filled: True where a missing value was replaced.
    residual: The last one, relative to the first. `history` has the residual at each check.
    """

    values: Any
    filled: Any
    converged: bool
    iterations: int
    residual: float
    history: list[float]


@dataclass
class Image:
    """One problem, with the field's components as they were given, and its samples without data."""

    problem: Any
    field: list[Any]
    source: list[Any]
    without_data: Any = None


def marker_in(call: Call, images: list[Image], given: float | None, has_domain: bool) -> Any:
    """The marker to fill. Warns of one that matches nothing, or seems to be there."""
    fields = [(values, image.without_data) for image in images for values in image.field]
    found = (_markers.stored_marker(values, given) for values, _ in fields)
    stored = next((marker for marker in found if marker is not None), None)
    guesses = (_markers.likely_marker(values, hidden, 2**24) for values, hidden in fields)
    may_guess = stored is None and not has_domain
    likely = next((guess for guess in guesses if guess is not None), None) if may_guess else None
    call.warn(*_markers.warnings_of(given, stored is not None or not images, likely))
    sources = [values for image in images for values in image.source if not has_domain]
    if any(_markers.stored_marker(values, given) is not None for values in sources):
        call.warn(
            f"Source holds the marker {given:g}, and takes it as data where a sample is solved. "
            "Replace it with Calculator, or leave those samples out of Domain."
        )
    # The solver rounds a marker to each field's type, but a huge one is typed with few digits.
    return stored if stored is not None and abs(stored) >= 1e19 else given


def solve(call: Call, images: list[Image], parameters: Any, expects_holes: bool) -> list[Any]:
    fields = call.run([image.problem for image in images], parameters).fields
    call.warn(*[message for field in fields for message in field.warnings][:4])
    replaced = sum(field.replaced for field in fields if field.fixed == _core.Fixed.border)
    expects_holes |= any(field.fixed == _core.Fixed.known for field in fields)
    if parameters.fixed == _core.Fixed.auto and replaced > 0 and expects_holes:
        call.warn(
            f"An image had no hole, so only its border was held, and {replaced} known values were "
            "replaced. To keep them, use Halvix Fill Holes, or set Fixed to Known. If that was "
            "meant, set Fixed to Border."
        )
    return fields  # type: ignore[no-any-return]


def warn_of_repeated_planes(call: Call, parameters: Any) -> None:
    for axis, name in enumerate("XYZ"):
        if parameters.repeated_last_plane[axis] and not parameters.periodic[axis]:
            call.warn(
                f"RepeatedLastPlane for {name} has no effect. To use it, set Periodic to 1 for "
                f"{name}."
            )


def _used(call: Call, others: dict[str, Any], parameters: Any) -> dict[str, Any]:
    """Those of the optional inputs that the settings use. Warns of all that has no effect."""
    is_stencil = parameters.equation == _core.Equation.stencil
    takes_mask = parameters.fixed in (_core.Fixed.auto, _core.Fixed.mask)
    used = {name: value for name, value in others.items() if value is not None}
    unused = {
        "Conductivity": is_stencil and "set Equation to Diffusion",
        "Coefficients": not is_stencil and "set Equation to Stencil",
        "Mask": not takes_mask and "set Fixed to Mask",
    }
    remedies = {
        name: remedy
        for name, remedy in unused.items()
        if remedy and used.pop(name.lower(), None) is not None
    }
    if parameters.weight != 1 and not is_stencil and parameters.method != _core.Method.jacobi:
        remedies["Weight"] = "set Method to Jacobi"
    call.warn(*(f"{name} has no effect. To use it, {way}." for name, way in remedies.items()))
    warn_of_repeated_planes(call, parameters)
    return used


def _read(
    call: Call,
    field: Any,
    order: list[int],
    spacing: list[float],
    others: list[tuple[str, Any]],
    given: float | None,
) -> tuple[Image, Any]:
    shape = tuple(field.shape[axis] for axis in order[: call.axes])

    def split(view: Any) -> list[Any]:
        has_channels = len(view.shape) > call.axes
        return components_of(view.transposed(order)) if has_channels else [view.reshaped([-1])]

    inputs = {}
    for name, view in others:
        if name == "coefficients":
            width = view.shape[-1:] or (1,)
            inputs[name] = components_of(with_shape(view, shape + width, name, len(width)))
        elif name == "source":
            inputs[name] = split(
                view if view.shape == field.shape else with_shape(view, shape, name)
            )
        else:
            inputs[name] = with_shape(view, shape, name).reshaped([-1])
    components = split(field)
    problem = filled(
        _core.RelaxationProblem,
        extent=filled(_core.Extent, size=[*shape[::-1], 1, 1][:3]),
        spacing=[*spacing[::-1], 1, 1][:3],
        field=components,
        **inputs,
    )
    image = Image(problem, components, inputs.get("source", []))
    return image, marker_in(call, [image], given, "domain" in inputs)


def switches_of(call: Call, value: Any, name: str) -> list[bool]:
    """One for each of the kernels' axes."""
    listed = per_axis(value, call.axes or 3, name)[:: -1 if call.axes else 1]
    return [*map(bool, listed), False, False][:3]


def order_of_axes(
    view: Any, channel_axis: int | None, name: str = "field"
) -> tuple[list[int], int]:
    """The field's axes with the channels last, and the number of the others."""
    order = list(range(len(view.shape)))
    if channel_axis is not None:
        if channel_axis not in range(-len(order), len(order)):
            raise BadInputError(f"channel_axis is {channel_axis}, and field has {len(order)} axes.")
        order.append(order.pop(channel_axis))
    axes = len(order) - (channel_axis is not None)
    if axes not in (1, 2, 3) or view.size == 0:
        raise BadInputError(
            f"{name} has the shape {view.shape}, and needs 1 to 3 axes that are not empty."
            + (" Name an axis of components in channel_axis." if name == "field" else "")
        )
    return order, axes


def relax(
    field: Any,
    *,
    spacing: Any = None,
    channel_axis: int | None = None,
    source: Any = None,
    conductivity: Any = None,
    coefficients: Any = None,
    equation: str | None = None,
    fixed: str = "auto",
    mask: Any = None,
    domain: Any = None,
    periodic: Any = False,
    repeated_last_plane: Any = False,
    missing_value: float | None = None,
    keep_open_gaps: bool = False,
    method: str = "auto",
    weight: float = 1.0,
    max_iterations: int = 1000,
    tolerance: float = 1e-6,
    decomposition: str = "auto",
    full_output: bool = False,
    array: Any = None,
    fill_hidden_samples: bool = False,
    filled_mask: bool = False,
    **execution: Any,
) -> Any:
    """Fills the holes of an image smoothly, or finds a steady temperature or potential on it.

    At its defaults it replaces NaN and masked elements by the solution of Laplace's equation. If
    there are none, it holds the border and solves for all the rest.

    Parameters
    ----------
    field : array of 1 to 3 axes, or a VTK image or rectilinear grid
        The first guess and the fixed values. For a dataset, `source` and the like are names of its
        arrays or numbers, and axes are listed as x, y, z.
    spacing : float, or one for each axis
        For an array: the distance between samples, by default 1.
    channel_axis : int
        For an array: an axis of components, which are solved one by one.
    source, conductivity : array or number
        Of the equation -div(conductivity grad field) = source. They are 0 and 1 by default.
    coefficients : array
        Each sample's own equation, along a last axis of 5 values in 2D or 7 in 3D, or one such
        row for all. They weigh the neighbours and the sample in the order of a C array's memory.
    equation : "diffusion" or "stencil"
        By default "stencil" if there are coefficients.
    fixed : "auto", "known", "border", "mask" or "none"
        The samples that keep their value. "auto" is "mask" if one is given, else "none" for a
        stencil, else "known" if a value is missing, else "border". A free border insulates.
    mask : array
        True where a sample is fixed. scikit-image's inpainting takes the opposite.
    domain : array
        True inside. Samples outside keep their value, and nothing flows to them.
    periodic, repeated_last_plane : bool, or one for each axis
        Whether an axis wraps round, and whether its last plane then repeats its first.
    missing_value : float
        A marker, such as -9999, that is filled like NaN.
    keep_open_gaps : bool
        Leave missing regions that touch the border as they are.
    method : "auto", "multigrid" or "jacobi"
        "auto" is multigrid, except for a stencil.
    weight : float
        The part of its change that a Jacobi sweep applies.
    max_iterations : int
    tolerance : float
        The residual to stop at, relative to the first. Missing it gives a warning.
    decomposition : "auto", "slabs" or "blocks"
        How several partitions cut the image.
    full_output : bool
        For an array: return a `Relaxed`, which also says how it went.
    array : str, or a pair such as ("CELLS", name)
        For a dataset: the field, by default the active scalars or the only array.
    fill_hidden_samples, filled_mask : bool
        For a dataset: fill hidden samples too, and give the array Filled.
    **execution
        See `halvix.Execution`.

    Returns
    -------
    A new array of the same kind and shape, in floating point. For a dataset, a shallow copy with
    the field replaced, and the field arrays Converged, Iterations, Residual and ResidualHistory.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> ramp = np.tile(np.arange(5.0), (5, 1))
    >>> ramp[1:4, 1:4] = np.nan
    >>> halvix.relax(ramp)[2].round(3).tolist()
    [0.0, 1.0, 2.0, 3.0, 4.0]
    """
    with Call(relax, _core.Relaxation, field, execution) as call:
        given, axes = _markers.given_marker(missing_value), 3
        if call.dataset is None:
            view = call.view(field, "field")
            order, axes = order_of_axes(view, channel_axis)
            call.axes = axes

        parameters = filled(
            _core.RelaxationParameters,
            equation=equation or ("diffusion" if coefficients is None else "stencil"),
            fixed=fixed,
            periodic=switches_of(call, periodic, "periodic"),
            repeated_last_plane=switches_of(call, repeated_last_plane, "repeated_last_plane"),
            keep_open_gaps=keep_open_gaps,
            filled_mask=filled_mask or full_output,
            method=method,
            weight=weight,
            max_iterations=max_iterations,
            tolerance=tolerance,
            decomposition=decomposition,
        )
        inputs = source, conductivity, coefficients, mask, domain
        others = _used(call, dict(zip(_OTHERS, inputs, strict=True)), parameters)
        expects_holes = bool(given is not None or keep_open_gaps or filled_mask)
        if call.dataset is not None:
            from ._vtk.relaxation import relax_dataset

            call.refuse(spacing=spacing, channel_axis=channel_axis, full_output=full_output)
            settings = (
                call.scalars_or(array),
                others,
                given,
                bool(fill_hidden_samples),
                expects_holes,
            )
            return call.give(relax_dataset(call, parameters, *settings))

        call.refuse(array=array, fill_hidden_samples=fill_hidden_samples, filled_mask=filled_mask)
        views = [
            (name, call.view(value, name, 0 if name in ("mask", "domain") else math.nan))
            for name, value in others.items()
        ]
        steps = steps_of(spacing, axes)
        image, parameters.missing_value = call.prepare(_read, view, order, steps, views, given)
        expects_holes |= np.ma.isMA(field) or call.has_warned
        (result,) = solve(call, [image], parameters, expects_holes)

        shape = [view.shape[axis] for axis in order]
        restored = sorted(range(len(order)), key=order.__getitem__)
        values = call.give(result.values.shaped(shape).transposed(restored))
        if not full_output:
            return values
        was_filled, how = result.filled.shaped(shape[:axes]).as_bool(), result.convergence
        return Relaxed(
            values, call.give(was_filled), how.converged, how.iterations, how.residual, how.history
        )
