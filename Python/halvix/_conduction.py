# SPDX-License-Identifier: BSD-3-Clause
"""The effective conductivity and the tortuosity factor of a sample of voxels."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from . import _core, _markers
from ._arrays import small_array, steps_of
from ._calls import Call
from ._relaxation import Image, marker_in, order_of_axes
from ._structs import filled
from .errors import BadInputError

_COLUMNS = {
    "EffectiveConductivity": "effective_conductivity",
    "VolumeFraction": "volume_fraction",
    "Tortuosity": "tortuosity",
    "FluxImbalance": "flux_imbalance",
}


class Conduction(NamedTuple):
    """What `effective_conductivity` gives.

    fields: For a dataset, a shallow copy with the arrays Potential and Flux. For an array, a
        dictionary of them. With all axes, each name ends in its axis.
    table: A row for each axis.
    """

    fields: Any
    table: Any


def solve(call: Call, images: list[Image], parameters: Any, given: float | None) -> list[Any]:
    if given is not None or not parameters.labels:
        marker_in(call, images, given, False)
    for image in images:
        image.problem.missing_value = given
    samples = call.run([image.problem for image in images], parameters).samples
    call.warn(*[message for sample in samples for message in sample.warnings][:4])
    return samples  # type: ignore[no-any-return]


def columns_of(flows: list[Any]) -> dict[str, Any]:
    return {
        name: np.array([getattr(flow, member) for flow in flows], float)
        for name, member in _COLUMNS.items()
    }


def _axis_of(axis: Any, axes: int) -> str:
    """Kernels call an array's last axis X."""
    if not axes:
        return "x" if axis is None else str(axis)
    if isinstance(axis, str) and axis.lower() == "all":
        return axis
    if axis is not None and axis not in range(-axes, axes):
        raise BadInputError(
            f'axis is {axis!r}. For an array, give a number below {axes}, or "all".'
        )
    return "xyz"[axes - 1 - int(axis or 0) % axes]


def _numbers(values: Any) -> list[float]:
    return [*map(float, np.ravel(small_array(() if values is None else values)))]


def effective_conductivity(
    material: Any,
    *,
    labels: Any = (),
    conductivities: Any = (),
    axis: Any = None,
    sides: str = "insulated",
    spacing: Any = None,
    tolerance: float = 1e-5,
    missing_value: float | None = None,
    array: Any = None,
    **execution: Any,
) -> Conduction:
    """The effective conductivity or diffusivity of a sample of voxels, and its tortuosity factor.

    The potential is 0 and 1 on the sample's two outer faces across `axis`.

    Parameters
    ----------
    material : array of 1 to 3 axes, or VTK image
        A label or a conductivity for each voxel.
    labels, conductivities : sequences of one length
        A conductivity for each label. Other labels insulate. `conductivities` may also be a
        dictionary by label. With neither, `material` is the conductivity.
    axis : int or "all"; for a dataset "x", "y", "z" or "all"
        The direction of the flow: by default an array's axis 0, and a dataset's x.
    sides : "insulated" or "periodic"
    spacing : float, or one for each axis
        For an array: a voxel's size, by default 1.
    tolerance : float
        The solver stops when the flux through all planes across the axis agrees to this share.
    missing_value : float
        A marker for voxels without data. Like NaN, they insulate, with a warning.
    array : str, or a pair such as ("CELLS", name)
        For a dataset: the material, by default the active scalars or the only array.
    **execution
        See `halvix.Execution`.

    Returns
    -------
    `Conduction(fields, table)`. The table has the columns Axis, EffectiveConductivity,
    VolumeFraction, Tortuosity and FluxImbalance. An array's Flux has a last axis of three
    components, whose first ones are along the array's axes in their order.

    Examples
    --------
    >>> import halvix, numpy as np
    >>> layers = np.repeat([[1.0] * 4, [3.0] * 4], 2, axis=0)
    >>> _, table = halvix.effective_conductivity(layers, axis="all")
    >>> table["Axis"].tolist(), table["EffectiveConductivity"].round(4).tolist()
    ([0, 1], [1.5, 2.0])
    """
    with Call(effective_conductivity, _core.Conduction, material, execution) as call:
        if isinstance(conductivities, Mapping) and not _numbers(labels):
            labels, conductivities = list(conductivities), list(conductivities.values())
        if call.dataset is None:
            view = call.view(material, "material")
            call.axes = order_of_axes(view, None, "material")[1]
        chosen, given = _axis_of(axis, call.axes), _markers.given_marker(missing_value)
        parameters = filled(
            _core.ConductionParameters,
            labels=_numbers(labels),
            conductivities=_numbers(conductivities),
            axis=chosen,
            sides=sides,
            tolerance=tolerance,
        )
        if call.dataset is not None:
            from ._vtk.conduction import conduct_dataset

            call.refuse(spacing=spacing)
            outputs = conduct_dataset(call, parameters, call.scalars_or(array), given)
            return Conduction(*map(call.give, outputs))

        call.refuse(array=array)
        last, values = call.axes - 1, view.reshaped([-1])
        problem = filled(
            _core.ConductionProblem,
            extent=filled(_core.Extent, size=[*view.shape[::-1], 1, 1][:3]),
            spacing=[*steps_of(spacing, call.axes)[::-1], 1, 1][:3],
            directions=np.eye(3)[[last, last - 1, last - 2]].tolist(),
            material=values,
        )
        (sample,) = solve(call, [Image(problem, [values], [])], parameters, given)
        flows, fields = sample.axes[::-1], {}
        for flow in flows:
            ending = str(last - flow.axis) if chosen.lower() == "all" else ""
            fields[f"Potential{ending}"] = call.give(flow.potential.shaped(view.shape))
            fields[f"Flux{ending}"] = call.give(flow.flux.shaped([*view.shape, 3]))
        table = {"Axis": np.array([last - flow.axis for flow in flows])} | columns_of(flows)
        return Conduction(fields, table)
