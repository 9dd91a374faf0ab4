# SPDX-License-Identifier: BSD-3-Clause
"""What later releases changed on purpose. Everything else must stay as it was recorded."""

from typing import NamedTuple


class Correction(NamedTuple):
    since: str
    record: str
    keys: tuple[str, ...]
    value: object


WITH_INTEGERS = ["Density", "Heat", "Kind", "Velocity", "vtkValidPointMask"]

CORRECTIONS = [
    # Some of ParaView's filters go wrong on 32-bit cells. C++ and saved states keep their value.
    Correction("0.2", "paraview", ("HalvixContour", "WideConnectivity", "default"), [1]),
    # AllArrays takes integers too, since a reader stores whole readings as such.
    *(
        Correction("0.2", record, (label, "point data", "names"), WITH_INTEGERS)
        for record, label in (
            ("outputs", "ParticlesToGrid"),
            ("outputs", "ParticlesToGrid.periodic"),
            ("paraview_outputs", "HalvixParticlesToGrid"),
        )
    ),
]
