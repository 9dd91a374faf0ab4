# SPDX-License-Identifier: BSD-3-Clause
"""Removes the noise from a generated scan, and saves a picture of it before and after.

Run it with pvpython and the picture's name.
"""

import sys

from paraview import simple

# In place of a reader: a ribbed shell, measured with an error of half the points' spacing.
scan = simple.ProgrammableSource()
scan.Script = """
import numpy as np
from vtkmodules.numpy_interface import dataset_adapter
random = np.random.default_rng(1)
ways = random.normal(size=(200_000, 3))
ways /= np.linalg.norm(ways, axis=1)[:, None]
x, y, z = ways.T
radii = 1 + 0.05 * np.sin(9 * np.arctan2(z, x) + 5 * y) * (1 - y**2)
points = ways * radii[:, None] + random.normal(scale=0.004, size=ways.shape)
dataset_adapter.WrapDataObject(self.GetOutput()).Points = points
"""

smoothed = simple.HalvixPointSmoother(Input=scan)

simple.LoadPalette("BlueGrayBackground")
view = simple.CreateRenderView(OrientationAxesVisibility=0, ViewSize=[800, 400])
for source, shift in ((scan, -1.15), (smoothed, 1.15)):
    # Points have no shading of their own. Normals that are fitted to a few show how rough they lie.
    shaded = simple.HalvixPointNormals(source, Neighbors=10)
    cloud = simple.Transform(Input=simple.ConvertToPointCloud(Input=shaded))
    cloud.Transform.Translate = [shift, 0, 0]
    simple.Show(cloud, view, PointSize=4, DiffuseColor=[0.95, 0.85, 0.7])
simple.ResetCamera(view)
view.CameraParallelProjection = 1
view.CameraParallelScale = 1.15
simple.SaveScreenshot(sys.argv[1], view)
