# SPDX-License-Identifier: BSD-3-Clause
"""What the functions on particles share: their input and their domain."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from . import _core, _markers
from ._arrays import per_axis, positions_of, small_array, with_shape
from ._calls import Call
from ._structs import filled
from .errors import BadInputError


@dataclass
class Particles:
    """The algorithm's input. `roles` has those fields of GridParameters that index properties."""

    layout: Any
    sources: list[Any]
    roles: dict[str, Any] = field(default_factory=dict)


def warn_of_marker(call: Call, description: str, values: Any) -> None:
    if (marker := _markers.likely_marker(values, None, 2**24)) is not None:
        call.warn(
            f"The value {marker:g} of {description} lies far from all others, and is averaged "
            "with them. If it stands for no data, remove those particles with Threshold, or make "
            "it NaN."
        )


def box_of(box: Any, axes: int) -> Any:
    if box is None:
        return None
    faces = small_array(box)
    if faces.shape not in ((axes, 2), (2 * axes,)) or faces.dtype.kind not in "iuf":
        raise BadInputError(f"Box is {box!r}. Give a pair (low, high) for each of {axes} axes.")
    low, high = ([*ends, 0][:3] for ends in faces.reshape(axes, 2).T.tolist())
    # ParaView fills Box with the particles' bounds, rounding and all.
    return _core.flattened(filled(_core.Box, low=low, high=high), 0)


def domain_of(settings: Mapping[str, Any], axes: int) -> Any:
    tilt = small_array((0, 0, 0) if settings["tilt"] is None else settings["tilt"]).ravel()
    if tilt.dtype.kind not in "iuf" or len(tilt) not in ((1, 3) if axes == 2 else (3,)):
        raise BadInputError(f"Tilt is {settings['tilt']!r}. Give xy, xz and yz, or in 2D only xy.")
    return filled(
        _core.ParticleDomain,
        box=box_of(settings["box"], axes),
        periodic=[*map(bool, per_axis(settings["periodic"], axes, "Periodic")), False][:3],
        tilt=[*tilt.tolist(), 0, 0][:3],
    )


def read_particles(
    call: Call, points: Any, mass: Any, radii: Any, arrays: list[tuple[str, Any]]
) -> Particles:
    positions, count = positions_of(points), points.shape[0]
    views = [
        with_shape(view, (count, *view.shape[1:2]), f'arrays["{name}"]') for name, view in arrays
    ]
    for (name, _), view in zip(arrays, views, strict=True):
        warn_of_marker(call, f'the array "{name}"', view.reshaped([-1]))
    roles: dict[str, Any] = {"averaged": list(range(len(arrays)))}
    for role, name, given in ("mass", "mass", mass), ("radii", "radius_array", radii):
        if given is not None:
            roles[role] = len(views)
            views.append(with_shape(given, (count,), name))
            warn_of_marker(call, name, views[-1].reshaped([-1]))
    properties = [
        filled(
            _core.ParticleProperty, type=view.floating_type, components=math.prod(view.shape[1:])
        )
        for view in views
    ]
    flat = [view.reshaped([-1]) for view in views]
    return Particles(
        filled(_core.ParticleLayout, position_type=points.floating_type, properties=properties),
        [filled(_core.ParticleSource, count=count, positions=positions, properties=flat)],
        roles,
    )
