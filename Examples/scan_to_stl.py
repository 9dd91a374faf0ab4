# SPDX-License-Identifier: BSD-3-Clause
"""Makes a printable part of a scan: its largest solid, smoothed and reduced, as a watertight STL.

Run it with pvpython, the scan's file, the isovalue, the STL's name, and perhaps a picture's.
"""

import sys

from paraview import servermanager, simple

file, isovalue, stl, *picture = sys.argv[1:]

is_stack = file.lower().endswith((".tif", ".tiff"))
scan = simple.TIFFReader(FileName=file) if is_stack else simple.OpenDataFile(file)
scan.UpdatePipeline()
surface = simple.HalvixContour(scan, Isosurfaces=[float(isovalue)], CloseBorders=1, AvoidSamples=1)
data = scan.GetDataInformation()
surface.JoinBlocks = int(data.IsCompositeDataSet() and data.GetNumberOfDataSets() > 1)
largest = simple.HalvixSurfaceParts(surface, KeepLargest=1)
smoothed = simple.HalvixSmoothSurface(largest)
part = simple.HalvixDecimate(smoothed, TargetReduction=0.8)
part.UpdatePipeline()
if part.GetDataInformation().GetNumberOfCells() == 0:
    sys.exit(f"No value of {file} reaches {isovalue}.")
if part.GetDataInformation().IsCompositeDataSet():
    part = simple.ExtractSurface(simple.MergeBlocks(part))
simple.SaveData(stl, part, FileType="Binary")

# What counts is the file, so this measures what a reader makes of it.
saved = simple.HalvixSurfaceParts(simple.OpenDataFile(stl))
table = servermanager.Fetch(saved, idx=1)
closed, volume = (table.GetColumnByName(name).GetValue(0) for name in ("Closed", "Volume"))
triangles = saved.GetDataInformation().GetNumberOfCells()
print(f"{stl}: {triangles} triangles, {'watertight' if closed else 'open'}, volume {volume:.6g}")

if picture:
    simple.LoadPalette("BlueGrayBackground")
    view = simple.CreateRenderView(OrientationAxesVisibility=0, ViewSize=[800, 400])
    low, high = surface.GetDataInformation().GetBounds()[:2]
    for source, shift in ((surface, 0), (part, 1.5 * (high - low))):
        moved = simple.Transform(source)
        moved.Transform.Translate = [shift, 0, 0]
        simple.Show(moved, view, ColorArrayName=["POINTS", ""], DiffuseColor=[0.95, 0.85, 0.7])
    view.CameraPosition, view.CameraViewUp = [0, 1, 0], [0, 0, -1]
    view.CameraParallelProjection = 1
    view.ResetCamera(True)
    simple.SaveScreenshot(picture[0], view)
