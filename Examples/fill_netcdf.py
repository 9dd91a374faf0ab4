# SPDX-License-Identifier: BSD-3-Clause
"""Fills a world map. Run it with pvpython, a NetCDF file, a variable's name and a .vtk file."""

import sys

from paraview import simple

world = simple.NetCDFReader(FileName=sys.argv[1], ReplaceFillValueWithNan=1)
filled = simple.HalvixFillHoles(world, Field=sys.argv[2], Layers=1, Periodic=[1, 0, 0])
simple.SaveData(sys.argv[3], filled)
