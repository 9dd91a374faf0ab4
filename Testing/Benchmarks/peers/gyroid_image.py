"""The scene "gyroid" as an image."""

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData

SHORTS_PER_UNIT = 20000


def gyroid(size: int, periods: int, shorts: bool = False) -> vtkImageData:
    angles = np.linspace(0, 2 * np.pi * periods, size)
    sine, cosine = np.sin(angles), np.cos(angles)
    values = np.empty((size, size, size), np.int16 if shorts else np.float32)
    in_plane = np.outer(cosine, sine)
    for k in range(size):
        plane = in_plane + (sine * cosine[k])[:, None]
        plane += sine[k] * cosine
        values[k] = plane * SHORTS_PER_UNIT if shorts else plane
    array = numpy_to_vtk(values.ravel())
    array.SetName("gyroid")
    image = vtkImageData()
    image.SetDimensions(size, size, size)
    image.GetPointData().SetScalars(array)
    return image
