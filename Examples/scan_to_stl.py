# SPDX-License-Identifier: BSD-3-Clause
"""Makes a printable part of a scan: its largest solid, smoothed and reduced, as a watertight STL.

Run it with pvpython, the scan's file, the isovalue, and the STL's name.
"""

import sys

from paraview import servermanager, simple

file, isovalue, stl = sys.argv[1:]

scan = simple.OpenDataFile(file)
scan.UpdatePipeline()
surface = simple.HalvixContour(scan, Isosurfaces=[float(isovalue)], CloseBorders=1, AvoidSamples=1)
largest = simple.HalvixSurfaceParts(surface, KeepLargest=1)
smoothed = simple.HalvixSmoothSurface(largest)
part = simple.HalvixDecimate(smoothed, TargetReduction=0.8)
simple.SaveData(stl, part, FileType="Binary")

# What counts is the file, so this measures what a reader makes of it.
saved = simple.HalvixSurfaceParts(simple.OpenDataFile(stl))
table = servermanager.Fetch(saved, idx=1)
closed, volume = (table.GetColumnByName(name).GetValue(0) for name in ("Closed", "Volume"))
triangles = saved.GetDataInformation().GetNumberOfCells()
print(f"{stl}: {triangles} triangles, {'watertight' if closed else 'open'}, volume {volume:.0f}")
