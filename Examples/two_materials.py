# SPDX-License-Identifier: BSD-3-Clause
"""Finds the temperature in a steel plate with a copper inlay, and saves a picture of it.

Run it with pvpython and the picture's name.
"""

import sys

from paraview import simple

# A plate with a bore. Its left edge is held at 100 degrees and its right at 20. The rest insulates.
plate = simple.Wavelet(WholeExtent=[0, 300, 0, 140, 0, 0])
for name, function in {
    "Conductivity": "if(coordsX > 50 & coordsX < 200 & abs(coordsY-105) < 12, 400, 15)",
    "Metal": "hypot(coordsX-150, coordsY-45) > 28",
    "Held": "coordsX == 0 | coordsX == 300",
    "Temperature": "if(coordsX == 0, 100, 20)",
}.items():
    plate = simple.Calculator(Input=plate, ResultArrayName=name, Function=function)

steady = simple.HalvixFieldRelaxation(
    Input=plate, Field="Temperature", Conductivity="Conductivity", Mask="Held", Domain="Metal"
)
steady.UpdatePipeline()
print(f"Converged in {steady.FieldData['Iterations'].GetRange()[0]:.0f} iterations")

simple.LoadPalette("BlueGrayBackground")
view = simple.CreateRenderView(OrientationAxesVisibility=0, ViewSize=[720, 360])
metal = simple.Threshold(Input=steady, Scalars="Metal", LowerThreshold=1, UpperThreshold=1)
simple.ColorBy(simple.Show(metal, view), ("POINTS", "Temperature"))
colours = simple.GetColorTransferFunction("Temperature")
colours.ApplyPreset("Cool to Warm")
colours.RescaleTransferFunction(20, 100)
for array, values, width in (("Temperature", range(24, 100, 4), 1), ("Conductivity", [200], 3)):
    lines = simple.Transform(Input=simple.Contour(Input=metal, ContourBy=array, Isosurfaces=values))
    lines.Transform.Translate = [0, 0, 1]
    display = simple.Show(lines, view, ColorArrayName=[None, ""])
    display.DiffuseColor = [0, 0, 0]
    display.LineWidth = width
simple.Render(view)
view.CameraParallelProjection = 1
view.CameraParallelScale = 78
simple.SaveScreenshot(sys.argv[1], view)
