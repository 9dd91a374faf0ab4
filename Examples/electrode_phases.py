# SPDX-License-Identifier: BSD-3-Clause
"""Measures the phases of a segmented scan, such as a battery's electrode, and draws them.

Run it with pvpython, the scan's file, and perhaps a picture's name. The pores have the label 0.
"""

import itertools
import sys

from paraview import servermanager, simple

COLOURS = ([0.95, 0.85, 0.7], [0.9, 0.4, 0.2], [0.4, 0.7, 0.4])

file, *picture = sys.argv[1:]

is_stack = file.lower().endswith((".tif", ".tiff"))
scan = simple.TIFFReader(FileName=file) if is_stack else simple.OpenDataFile(file)
scan.UpdatePipeline()
phases = simple.HalvixLabelSurfaces(scan, SplitByLabel=1)

table = servermanager.Fetch(phases, idx=1)
on_points = phases.LabelArray[1] in scan.PointData.keys()  # noqa: SIM118
total = scan.GetDataInformation().GetNumberOfElements(0 if on_points else 1)
shares = {}
for row in range(table.GetNumberOfRows()):
    label, voxels, volume, area = (
        table.GetColumnByName(name).GetValue(row) for name in ("Label", "Voxels", "Volume", "Area")
    )
    shares[label] = voxels / total
    print(f"Phase {label}: {shares[label]:.1%} of the voxels, volume {volume:g}, area {area:g}")

if picture:
    simple.LoadPalette("BlueGrayBackground")
    view = simple.CreateRenderView(OrientationAxesVisibility=0, ViewSize=[900, 330])
    low, high = scan.GetDataInformation().GetBounds()[:2]
    # All phases stand together on the left, and then each alone.
    for place, (label, colour) in enumerate(zip(shares, itertools.cycle(COLOURS)), start=1):
        phase = simple.ExtractBlock(phases, Selectors=[f"/Root/Label{label}"])
        for shift in (0, 1.1 * place * (high - low)):
            moved = simple.Transform(phase)
            moved.Transform.Translate = [shift, shift, 0]
            simple.Show(moved, view, ColorArrayName=["POINTS", ""], DiffuseColor=colour)
    view.CameraPosition, view.CameraFocalPoint = [1, -1, 0.6], [0, 0, 0]
    view.CameraViewUp, view.CameraParallelProjection = [0, 0, 1], 1
    view.ResetCamera()
    view.CameraParallelScale = 0.85 * (high - low)
    simple.SaveScreenshot(picture[0], view)
