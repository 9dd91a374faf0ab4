# SPDX-License-Identifier: BSD-3-Clause
"""Fills the no-data cells of a map. Run it with pvpython, a GeoTIFF and a .vti file."""

import sys

from paraview import simple

model = simple.GDALRasterReader(FileName=sys.argv[1])
filled = simple.HalvixFillHoles(model, Method="Biharmonic", KeepOpenGaps=1)
simple.SaveData(sys.argv[2], filled)
