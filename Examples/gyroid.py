# SPDX-License-Identifier: BSD-3-Clause
"""Contours a gyroid into a solid, and saves a picture of it.

Run it with pvpython and the picture's name.
"""

import sys

from paraview import simple

X, Y, Z = (f"coords{axis}/7.6" for axis in "XYZ")
volume = simple.Calculator(
    Input=simple.Wavelet(WholeExtent=[0, 95] * 3),
    Function=f"sin({X})*cos({Y}) + sin({Y})*cos({Z}) + sin({Z})*cos({X})",
)
solid = simple.HalvixContour(Input=volume, Isosurfaces=[0.8], CloseBorders=1, ComputeNormals=0)

simple.LoadPalette("BlueGrayBackground")
view = simple.CreateRenderView(OrientationAxesVisibility=0, ViewSize=[600, 420])
simple.Show(solid, view, ColorArrayName=[None, ""], DiffuseColor=[0.95, 0.7, 0.3], Specular=0.4)
simple.ResetCamera(view)
view.CameraPosition = [195, 145, 255]
simple.SaveScreenshot(sys.argv[1], view)
