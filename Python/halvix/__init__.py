# SPDX-License-Identifier: BSD-3-Clause
"""VTK filters that run on one GPU, several, or the CPU.

They are VTK algorithms, for VTK's and PyVista's datasets. In ParaView's pipeline, use
paraview.simple.HalvixContour and the others instead.
"""

from vtkmodules.vtkCommonCore import vtkVersion

__version__ = "@PROJECT_VERSION@"

_BUILT_ON = "@VTK_VERSION_MAJOR@.@VTK_VERSION_MINOR@"

# Loading a second VTK into the process would crash it.
if not vtkVersion.GetVTKVersion().startswith(f"{_BUILT_ON}."):
    raise ImportError(
        f"This Halvix was built on VTK {_BUILT_ON}, and this Python has "
        f"{vtkVersion.GetVTKVersion()}. Build Halvix again, with pip install --no-cache-dir."
    )

from .vtkHalvixFilters import (  # noqa: E402
    vtkHalvixContour,
    vtkHalvixFieldRelaxation,
    vtkHalvixFilter,
    vtkHalvixGhostExchange,
    vtkHalvixParticleFilter,
    vtkHalvixParticleGhosts,
    vtkHalvixParticlesToGrid,
    vtkHalvixPointSmoother,
)

__all__ = [
    "vtkHalvixContour",
    "vtkHalvixFieldRelaxation",
    "vtkHalvixFilter",
    "vtkHalvixGhostExchange",
    "vtkHalvixParticleFilter",
    "vtkHalvixParticleGhosts",
    "vtkHalvixParticlesToGrid",
    "vtkHalvixPointSmoother",
]
