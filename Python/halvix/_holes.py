# SPDX-License-Identifier: BSD-3-Clause
"""Fills the holes of maps, photographs and volumes."""

from typing import Any, NamedTuple

import numpy as np

from . import _core, _markers
from ._arrays import components_of, small_array, steps_of, with_shape
from ._calls import Call
from ._relaxation import Image, marker_in, order_of_axes, switches_of, warn_of_repeated_planes
from ._structs import filled
from .errors import BadInputError


class Filled(NamedTuple):
    """What `fill_holes` gives for an array with `full_output`.

    filled: True where a hole was filled.
    holes: The number of holes that were filled.
    """

    values: Any
    filled: Any
    holes: int


def solve(call: Call, images: list[Image], parameters: Any, given: float | None) -> list[Any]:
    marker_in(call, images, given, False)
    for image in images if given is not None else []:
        image.problem.missing_value = given
    fields = call.run([image.problem for image in images], parameters).fields
    call.warn(*[message for field in fields for message in field.warnings][:4])
    return fields  # type: ignore[no-any-return]


def _geometry_of(spacing: Any, coordinates: Any, axes: int) -> dict[str, Any]:
    if coordinates is None:
        return {"spacing": [*steps_of(spacing, axes)[::-1], 1, 1][:3]}
    if spacing is not None or len(coordinates) != axes:
        raise BadInputError(f"Give either spacing, or coordinates with {axes} lists of positions.")
    lists = [*(small_array(along).astype(float).ravel() for along in coordinates)][::-1]
    return {"coordinates": [_core.View(along) for along in [*lists, *np.zeros((2, 1))][:3]]}


def fill_holes(
    field: Any,
    *,
    method: str = "harmonic",
    mask: Any = None,
    missing_value: float | None = None,
    spacing: Any = None,
    coordinates: Any = None,
    channel_axis: int | None = None,
    layers: bool = False,
    periodic: Any = False,
    repeated_last_plane: Any = False,
    keep_open_gaps: bool = False,
    max_hole_size: int = 0,
    tolerance: float = 1e-6,
    full_output: bool = False,
    array: Any = None,
    **execution: Any,
) -> Any:
    """Fills the holes of a map, a photograph or a volume smoothly, and changes no known value.

    Parameters
    ----------
    field : array of 1 to 3 axes, or a VTK image, rectilinear grid or curvilinear grid
        Its holes are NaN, infinity and masked elements, and a dataset's hidden or marked samples.
    method : "harmonic" or "biharmonic"
        The first stays within the values round each hole. The second continues slopes and ridges.
    mask : array, or for a dataset the name of one
        True where further samples are to be replaced, as in scikit-image's inpainting.
    missing_value : float
        A marker, such as -9999. With several components, all must hold it.
    spacing : float, or one for each axis
        For an array: the distance between samples, by default 1.
    coordinates : one sequence for each axis
        For an array, in place of `spacing`: the samples' positions, rising or falling.
    channel_axis : int
        For an array: an axis of components, such as colours.
    layers : bool
        Fill each plane alone: across an array's first of three axes, or across a dataset's z.
    periodic, repeated_last_plane : bool, or one for each axis
        Whether an axis wraps round, and whether its last plane then repeats its first.
    keep_open_gaps : bool
        Leave the holes that touch the border.
    max_hole_size : int
        Leave the holes that have more samples. 0 fills all.
    tolerance : float
        The error is below 100 times this share of the range of the values round the holes.
    full_output : bool
        For an array: return a `Filled`, which also says what was filled.
    array : str, or a pair such as ("CELLS", name)
        For a dataset: the field, by default the active scalars or the only array.
    **execution
        See `halvix.Execution`.

    Returns
    -------
    An array of the same kind, shape and type, which is `field` itself if nothing was filled.
    Integers are rounded and clamped. For a dataset, a shallow copy with the field replaced, the
    array Filled, and the field arrays Holes and FilledSamples.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> row = np.array([0, 5, 8, np.nan, 8, 5, 0])
    >>> [halvix.fill_holes(row, method=how)[3].item() for how in ("harmonic", "biharmonic")]
    [8.0, 9.0]
    """
    with Call(fill_holes, _core.HoleFilling, field, execution) as call:
        given, axes = _markers.given_marker(missing_value), 3
        # Integers have no NaN to stand for their masked elements.
        has_flags = np.ma.isMA(field) and field.dtype.kind != "f"
        if call.dataset is None:
            view = call.view(field.data if has_flags else field, "field")
            order, axes = order_of_axes(view, channel_axis)
            call.axes = axes
        parameters = filled(
            _core.HoleParameters,
            method=method,
            layers=layers,
            periodic=switches_of(call, periodic, "periodic"),
            repeated_last_plane=switches_of(call, repeated_last_plane, "repeated_last_plane"),
            keep_open_gaps=keep_open_gaps,
            max_hole_size=max_hole_size,
            tolerance=tolerance,
        )
        warn_of_repeated_planes(call, parameters)
        if call.dataset is not None:
            from ._vtk.holes import fill_dataset

            call.refuse(spacing=spacing, coordinates=coordinates)
            call.refuse(channel_axis=channel_axis, full_output=full_output)
            return call.give(fill_dataset(call, parameters, call.scalars_or(array), mask, given))

        call.refuse(array=array)
        shape = [view.shape[axis] for axis in order]
        samples = tuple(shape[:axes])
        has_channels = channel_axis is not None
        is_plain = not (has_channels or layers) and spacing is None and coordinates is None
        if is_plain and axes == 3 and samples[2] in (3, 4) and min(samples[:2]) >= 16:
            call.warn(
                f"field has the shape {samples}, and is taken as a volume, which mixes its last "
                "axis. For a colour picture, set channel_axis=-1. For a volume, set spacing."
            )
        components = (
            components_of(view.transposed(order)) if has_channels else [view.reshaped([-1])]
        )
        further = {}
        if mask is not None:
            further["mask"] = with_shape(call.view(mask, "mask", 0), samples, "mask").reshaped([-1])
        if has_flags:
            masked = np.ma.getmaskarray(field).transpose(order).reshape(-1, len(components))
            if (masked != masked[:, :1]).any():
                raise BadInputError(
                    "field is of integers whose channels differ in their mask. Give it as floats."
                )
            further["without_data"] = _core.Flags(_core.View(masked.any(axis=1)), 1)
        problem = filled(
            _core.HoleProblem,
            extent=filled(_core.Extent, size=[*samples[::-1], 1, 1][:3]),
            field=components,
            **_geometry_of(spacing, coordinates, axes),
            **further,
        )
        image = Image(problem, components, [], further.get("without_data"))
        (result,) = solve(call, [image], parameters, given)

        restored = sorted(range(len(order)), key=order.__getitem__)
        values, was_filled = field, result.filled.shaped(samples).as_bool()
        if result.holes > 0:
            values = call.give(result.values.shaped(shape).transposed(restored))
        if result.holes > 0 and np.ma.isMA(field):
            where = was_filled.to_numpy()
            where = where if channel_axis is None else np.expand_dims(where, channel_axis)
            values = np.ma.array(values, mask=field.mask & ~where, fill_value=field.fill_value)
        return Filled(values, call.give(was_filled), result.holes) if full_output else values
