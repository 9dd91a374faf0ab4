# SPDX-License-Identifier: BSD-3-Clause
"""Shows the vortices of a flow, as a surface of its Q-criterion.

Run it with pvpython, the file, the velocity's name, a value of Q, and perhaps a picture's name.
"""

import sys

from paraview import simple

file, velocity, level, *picture = sys.argv[1:]

flow = simple.OpenDataFile(file)
flow.UpdatePipeline()
rates = simple.HalvixGradient(
    flow, ScalarArray=["POINTS", velocity], ComputeQCriterion=1, ComputeGradient=0
)
rates.UpdatePipeline()
vortices = simple.HalvixContour(
    rates, ContourBy=["POINTS", "Q Criterion"], Isosurfaces=[float(level)]
)
vortices.UpdatePipeline()
print(f"The vortices have {vortices.GetDataInformation().GetNumberOfCells()} triangles.")

if picture:
    simple.LoadPalette("BlueGrayBackground")
    view = simple.CreateRenderView(OrientationAxesVisibility=0, ViewSize=[600, 450])
    simple.Show(
        simple.FeatureEdges(simple.ExtractSurface(flow)), view, ColorArrayName=["POINTS", ""]
    )
    # One half is cut away, to show the inner surfaces.
    half = simple.Clip(vortices, Invert=0)
    half.ClipType.Normal = [0, 1, 0]
    display = simple.Show(half, view)
    simple.ColorBy(display, ("POINTS", velocity, "Magnitude"))
    colours = simple.GetColorTransferFunction(velocity)
    colours.RGBPoints, colours.ColorSpace = [0, 0.2, 0.4, 0.8, 1, 0.95, 0.5, 0.1], "Diverging"
    display.RescaleTransferFunctionToDataRange(False)
    view.CameraPosition, view.CameraFocalPoint = [0.25, -1, 0.35], [0, 0, 0]
    view.CameraViewUp = [0, 0, 1]
    view.ResetCamera()
    view.GetActiveCamera().Zoom(1.1)
    simple.SaveScreenshot(picture[0], view)
