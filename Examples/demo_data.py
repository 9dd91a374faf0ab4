# SPDX-License-Identifier: BSD-3-Clause
"""Generates the files that the demo's jobs start from. `size` is the side of the largest volume."""

from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData
from vtkmodules.vtkFiltersCore import vtkAppendFilter
from vtkmodules.vtkFiltersGeneral import vtkVertexGlyphFilter


def image_of(values: Any, name: str = "values") -> Any:
    array = numpy_to_vtk(values.reshape(-1, *values.shape[3:]), deep=True)
    array.SetName(name)
    image = vtkImageData()
    image.SetDimensions(values.shape[2::-1])
    image.GetPointData().SetScalars(array)
    return image


def cloud_of(positions: Any) -> Any:
    cloud, vertices = vtkPolyData(), vtkVertexGlyphFilter()
    cloud.SetPoints(vtkPoints())
    cloud.GetPoints().SetData(numpy_to_vtk(positions.astype(np.float32), deep=True))
    vertices.SetInputData(cloud)
    vertices.Update()
    return vertices.GetOutput()


def angles_of(size: int, turns: float) -> Any:
    angles = np.linspace(0, 2 * np.pi * turns, size, dtype=np.float32)
    return np.meshgrid(angles, angles, angles, indexing="ij", sparse=True)[::-1]


def gyroid(size: int) -> Any:
    x, y, z = angles_of(size, 2)
    return image_of(np.sin(x) * np.cos(y) + np.sin(y) * np.cos(z) + np.sin(z) * np.cos(x))


def noisy_ring(size: int) -> Any:
    """Like a CT scan, with specks of noise round the part. The part's values are above 0."""
    x, y, z = (angles / np.pi - 1 for angles in angles_of(size, 1))
    ring = 0.22 + 0.04 * np.cos(9 * np.arctan2(z, x)) - np.hypot(np.hypot(x, z) - 0.65, y)
    return image_of(
        (ring + np.random.default_rng(1).normal(0, 1.5 / size, ring.shape)).astype("f4")
    )


def electrode(size: int) -> Any:
    """Pores with the label 0, and two solid phases."""
    waves = np.fft.rfftn(np.random.default_rng(1).normal(size=(size,) * 3))
    z, y, x = np.ix_(np.fft.fftfreq(size), np.fft.fftfreq(size), np.fft.rfftfreq(size))
    field = np.fft.irfftn(
        waves * np.exp(-((size / 5) ** 2) * (x**2 + y**2 + z**2)), (size,) * 3, (0, 1, 2)
    )
    return image_of(np.digitize(field, np.quantile(field, [0.45, 0.6])).astype(np.uint8))


def flow(size: int) -> Any:
    """Hexahedra with the Taylor-Green vortices as "V". Their Q-criterion reaches 1."""
    x, y, z = angles_of(size, 1)
    along_x, along_y = np.sin(x) * np.cos(y) * np.cos(z), -np.cos(x) * np.sin(y) * np.cos(z)
    image, mesh = image_of(np.stack([along_x, along_y, 0 * along_x], -1), "V"), vtkAppendFilter()
    image.SetSpacing([2 * np.pi / (size - 1)] * 3)
    mesh.AddInputData(image)
    mesh.Update()
    return mesh.GetOutput()


def terrain_scan(size: int) -> Any:
    """Hills and a terrace, with noise and stray points."""
    random = np.random.default_rng(1)
    x, y = random.uniform(0, 1, (2, 12 * size**2))
    z = 0.02 * np.sin(14 * x) * np.cos(11 * y) + 0.03 * (np.hypot(x - 0.5, y - 0.45) < 0.08)
    z += (
        random.normal(0, 0.06 / size, len(z))
        + (random.random(len(z)) < 0.005) * random.random(len(z)) / 5
    )
    return cloud_of(np.c_[x, y, z])


def snapshot(size: int) -> Any:
    """Particles in a periodic box of side 100, a third of which lie in clumps."""
    random = np.random.default_rng(1)
    points, centres = random.uniform(0, 100, (size**2, 3)), random.uniform(0, 100, (size // 4, 3))
    members = size**2 // 3
    points[:members] = random.choice(centres, members) + random.laplace(0, 0.5, (members, 3))
    return cloud_of(points % 100)
