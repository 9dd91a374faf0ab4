# SPDX-License-Identifier: BSD-3-Clause
"""Turns the particles of a splash into a surface, the same on any number of ranks.

mpiexec -n 4 pvbatch splash.py splash.png
"""

import sys

from paraview import simple

# A pool with a crown of jets and a drop above it. Each rank takes every n-th particle.
PARTICLES = """
import numpy as np
from vtkmodules.numpy_interface import dataset_adapter

x, y, z = np.mgrid[-1:1:0.02, -1:1:0.02, 0:1:0.02].reshape(3, -1)
distance, angle = np.hypot(x, y), np.arctan2(y, x)
rim = 0.35 + 0.45 * z
pool = (distance < 0.95) & (z < 0.1 + 0.025 * np.cos(20 * distance))
crown = (abs(distance - rim) < 0.04) & (z < 0.36 + 0.22 * np.cos(6 * angle) ** 8)
drop = np.hypot(distance, z - 0.72) < 0.12
points = np.column_stack([x, y, z])[pool | crown | drop]
points += np.random.default_rng(1).normal(0, 0.001, points.shape)

request = self.GetOutputInformation(0)
piece = request.Get(self.GetExecutive().UPDATE_PIECE_NUMBER())
pieces = request.Get(self.GetExecutive().UPDATE_NUMBER_OF_PIECES())
data = dataset_adapter.WrapDataObject(self.GetOutput())
data.Points = points[piece::pieces].copy()
data.PointData.append(np.sqrt(2 * 9.81 * abs(points[piece::pieces, 2])), "Speed")
"""

particles = simple.ProgrammableSource(Script=PARTICLES)
particles.ScriptRequestInformation = (
    "self.GetOutputInformation(0).Set(self.CAN_HANDLE_PIECE_REQUEST(), 1)"
)
grid = simple.HalvixParticlesToGrid(Input=particles, Dimensions=[160, 160, 80], Radius=0.06)
grid.UpdatePipeline()

# Inside the fluid there is one particle in each cube of side 0.02.
surface = simple.HalvixContour(Input=grid, ContourBy=["POINTS", "Density"])
surface.Isosurfaces = [0.5 / 0.02**3]
surface.InterpolateAttributes = 1

simple.LoadPalette("BlueGrayBackground")
view = simple.CreateRenderView(ViewSize=[600, 420], OrientationAxesVisibility=0)
simple.ColorBy(simple.Show(surface, view), ("POINTS", "Speed"))
colours = simple.GetColorTransferFunction("Speed")
colours.ApplyPreset("Cool to Warm")
colours.RescaleTransferFunction(0.5, 4)
view.CameraPosition, view.CameraFocalPoint = [0.6, -2.7, 1.7], [0, 0, 0.2]
view.CameraViewUp = [0, 0, 1]
simple.SaveScreenshot(sys.argv[1] if len(sys.argv) > 1 else "splash.png", view)
