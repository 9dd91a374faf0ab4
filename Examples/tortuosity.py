# SPDX-License-Identifier: BSD-3-Clause
"""The tortuosity factors of a segmented scan's label 0.

Run it with pvpython, the scan, a .csv, and perhaps a picture's name.
"""

import sys

from paraview import simple

file, csv, *picture = sys.argv[1:]

is_stack = file.lower().endswith((".tif", ".tiff"))
scan = simple.TIFFReader(FileName=file) if is_stack else simple.OpenDataFile(file)
scan.UpdatePipeline()
flow = simple.HalvixEffectiveConductivity(scan, Labels=[0], Conductivities=[1], Axis="All")
simple.SaveData(csv, simple.OutputPort(flow, 1), Precision=8)

if picture:
    flow.Axis = "X"
    flow.UpdatePipeline()
    pores = simple.Threshold(
        flow, Scalars=["POINTS", "Potential"], LowerThreshold=0, UpperThreshold=1
    )
    simple.LoadPalette("BlueGrayBackground")
    view = simple.CreateRenderView(OrientationAxesVisibility=0, ViewSize=[500, 400])
    simple.ColorBy(simple.Show(pores, view), ("POINTS", "Potential"))
    colours = simple.GetColorTransferFunction("Potential")
    colours.RGBPoints, colours.ColorSpace = [0, 0.2, 0.4, 0.8, 1, 0.95, 0.5, 0.1], "Diverging"
    view.CameraPosition, view.CameraFocalPoint = [0.5, -1, 0.6], [0, 0, 0]
    view.CameraViewUp = [0, 0, 1]
    view.ResetCamera()
    simple.Render(view)
    simple.SaveScreenshot(picture[0], view)
