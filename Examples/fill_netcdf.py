# SPDX-License-Identifier: BSD-3-Clause
"""Fills a world map. Run it with pvpython, a NetCDF file, a variable's name and a .vtk file.

The reader of ParaView 5.13 leaves the fill value in place, so there give that as a fourth argument.
"""

import sys

from paraview import simple

world = simple.NetCDFReader(FileName=sys.argv[1], ReplaceFillValueWithNan=1)
filled = simple.HalvixFillHoles(world, Field=sys.argv[2], Layers=1, Periodic=[1, 0, 0])
if len(sys.argv) > 4:
    filled.UseMissingValue, filled.MissingValue = 1, float(sys.argv[4])
simple.SaveData(sys.argv[3], filled)
