# SPDX-License-Identifier: BSD-3-Clause
"""The surface of an SPH fluid.

Run it with pvpython or pvbatch, the particles, the kernel's radius, and a .pvtp.
"""

import sys

from paraview import simple

fluid, radius = simple.OpenDataFile(sys.argv[1]), float(sys.argv[2])
grid = simple.HalvixParticlesToGrid(fluid, Weighting="Volume", Radius=radius, Spacing=radius / 8)
surface = simple.HalvixContour(grid, ContourBy=["POINTS", "Density"], Isosurfaces=[0.6])
simple.SaveData(sys.argv[3], surface)
