# SPDX-License-Identifier: BSD-3-Clause
"""What the scripts that use VTK share."""

from typing import Any

from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints, vtkSMPTools, vtkVersion
from vtkmodules.vtkCommonDataModel import vtkImageData


def use_all_cores() -> str:
    """Returns VTK's name and version. It refuses an older one, such as Debian's unoptimised one."""
    version = vtkVersion.GetVTKVersion()
    if (vtkVersion.GetVTKMajorVersion(), vtkVersion.GetVTKMinorVersion()) < (9, 7):
        raise SystemExit(f"A peer must be of VTK 9.7 or later, and this is {version}.")
    if not vtkSMPTools.SetBackend("STDThread"):
        raise SystemExit("This VTK has no STDThread backend.")
    return f"VTK {version}"


def array_of(values: Any, name: str) -> Any:
    array = numpy_to_vtk(values)
    array.SetName(name)
    return array


def points_of(positions: Any) -> vtkPoints:
    points = vtkPoints()
    points.SetData(numpy_to_vtk(positions))
    return points


def image_of(values: Any) -> vtkImageData:
    image = vtkImageData()
    image.SetDimensions(*values.shape)
    image.GetPointData().SetScalars(array_of(values.ravel(), "gyroid"))
    return image
