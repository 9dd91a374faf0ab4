# SPDX-License-Identifier: BSD-3-Clause
"""Foresees the shape and the type of a grid of particles, which a pipeline must know in advance."""

import math
from typing import Any

import numpy as np

from .. import _core
from .._particles import box_of
from .._vtk import leaves_of
from .._vtk.arrays import POINTS, Choice, fits_float
from .._vtk.datasets import bounds_of

# The mass for each unit of the box's volume, within which a float holds any density on the grid.
_SAFE_IN_FLOAT = 1e-30, 1e22


class Outline:
    def __init__(self, mass: Any, radii: Any) -> None:
        self._radii = radii and Choice.of("RadiusArray", radii)
        self._largest_radius = 0.0
        self._counts: list[int] = []
        self._mass = mass and Choice.of("Mass", mass)
        self._bounds: list[tuple[float, ...]] = []
        self._largest_mass = 0.0 if mass else 1.0
        self._has_doubles = False

    def add(self, data: Any) -> None:
        self._bounds += filter(None, [bounds_of(data)])
        self._counts += filter(None, [data.GetNumberOfElements(POINTS)])
        for leaf in leaves_of(data):
            if leaf.GetNumberOfElements(POINTS) == 0:
                continue
            given = [leaf.GetPoints().GetData() if leaf.IsA("vtkPointSet") else None]
            # ParaView has yet to compute an array such as "V_Magnitude", perhaps in double.
            given += [self._mass.find_in(leaf)[0]] if self._mass else []
            self._has_doubles |= any(a is None or not fits_float(a.GetDataType()) for a in given)
            if self._mass and given[1] is not None:
                self._largest_mass = max(self._largest_mass, *map(abs, given[1].GetFiniteRange()))
            if self._radii and (lengths := self._radii.find_in(leaf)[0]) is not None:
                self._largest_radius = max(self._largest_radius, lengths.GetFiniteRange()[1])

    def _faces(self, box: Any) -> Any:
        if box is None and self._bounds:
            ends = np.reshape(self._bounds, (-1, 3, 2))
            faces = box_of(np.stack([ends[..., 0].min(axis=0), ends[..., 1].max(axis=0)], 1), 3)
            faces = _core.flattened(faces, np.finfo("f8" if self._has_doubles else "f4").eps)
        else:
            faces = box_of(box or [0, 1] * 3, 3)
        return faces

    def _sides(self, box: Any) -> list[float]:
        faces = self._faces(box)
        return [high - low for low, high in zip(faces.low, faces.high, strict=True)]

    @property
    def is_solid(self) -> bool:
        return bool(self._bounds) and all(self._sides(None))

    def flat_axes(self, box: Any) -> list[bool]:
        flat = [side == 0 for side in self._sides(box)]
        return flat if box or sum(flat) == 1 else [False] * 3

    def needs_double(self, box: Any) -> bool:
        volume = math.prod(max(self._sides(box)) for flat in self.flat_axes(box) if not flat)
        low, high = (volume * limit for limit in _SAFE_IN_FLOAT)
        return self._has_doubles or (
            0 not in (volume, self._largest_mass) and not low < self._largest_mass < high
        )

    def grid_for(self, parameters: Any) -> Any:
        """Without a box, only a spacing makes the extent depend on the bounds."""
        box = parameters.domain.box
        if box is None:
            box, margin = self._faces(None), 1.0
            if parameters.spacing > 0:
                count = min(self._counts, default=1)
                margin = self._largest_radius or _core.grid_radius_of(parameters, box, count)
            margins = margin * ~np.array(self.flat_axes(None))
            box.low, box.high = (box.low - margins).tolist(), (box.high + margins).tolist()
        return _core.placed_grid(parameters, box)
