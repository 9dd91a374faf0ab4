# SPDX-License-Identifier: BSD-3-Clause
"""Fills the holes of an elevation model, and saves a picture of it before and after.

Run it with pvpython and the picture's name.
"""

import sys

from paraview import simple
from paraview.servermanager import SourceProxy

# In place of a reader: hills, with round holes and a ragged collar that hold -9999.
HILLS = "40*sin(coordsX/19)*cos(coordsY/23) + 90*exp(-((coordsX-110)^2 + (coordsY-90)^2)/1500)"
NO_DATA = (
    "hypot(coordsX-60, coordsY-60) < 22 | hypot(coordsX-140, coordsY-110) < 17"
    " | hypot(coordsX-70, coordsY-140) < 12 | coordsX > 185 - coordsY/8"
)
grid = simple.Wavelet(WholeExtent=[0, 199, 0, 179, 0, 0])
model = simple.Calculator(
    Input=grid, ResultArrayName="Elevation", Function=f"if({NO_DATA}, -9999, {HILLS})"
)

filled = simple.HalvixFillHoles(Input=model, Field="Elevation", UseMissingValue=1, KeepOpenGaps=1)
filled.UpdatePipeline()
print(f"Filled {filled.FieldData['Holes'].GetRange()[0]:.0f} holes")


def moved(data: SourceProxy, right: float, up: float) -> SourceProxy:
    result = simple.Transform(Input=data)
    result.Transform.Translate = [right, 0, up]
    return result


simple.LoadPalette("BlueGrayBackground")
view = simple.CreateRenderView(OrientationAxesVisibility=0, ViewSize=[800, 360])
for source, shift in ((model, 0), (filled, 200)):
    known = simple.Threshold(
        Input=source, Scalars="Elevation", LowerThreshold=-1000, UpperThreshold=1000
    )
    simple.ColorBy(simple.Show(moved(known, shift, 0), view), ("POINTS", "Elevation"))
    lines = simple.Contour(Input=known, ContourBy="Elevation", Isosurfaces=range(-30, 130, 10))
    simple.Show(moved(lines, shift, 1), view, ColorArrayName=[None, ""])
colours = simple.GetColorTransferFunction("Elevation")
colours.ApplyPreset("Viridis (matplotlib)" if simple.GetParaViewVersion() < (6, 1) else "Viridis")
colours.RescaleTransferFunction(-40, 120)
simple.ResetCamera(view)
view.CameraParallelProjection = 1
view.CameraParallelScale = 95
simple.SaveScreenshot(sys.argv[1], view)
