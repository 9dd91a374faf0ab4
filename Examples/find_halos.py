# SPDX-License-Identifier: BSD-3-Clause
"""The halos of a periodic cosmology snapshot, with 20 particles or more.

Run it with pvpython or pvbatch, the snapshot, the side of its box, a .csv, and perhaps a picture.
"""

import sys

from paraview import simple

file, side, csv, *picture = sys.argv[1:]

snapshot, box = simple.OpenDataFile(file), [0, float(side)] * 3
halos = simple.HalvixClusters(snapshot, UseBox=1, Box=box, Periodic=[1, 1, 1], MinimumSize=20)
simple.SaveData(csv, simple.OutputPort(halos, 1), Precision=9)

if picture:
    simple.LoadPalette("BlueGrayBackground")
    view = simple.CreateRenderView(OrientationAxesVisibility=0, ViewSize=[420, 420])
    plain = {"Representation": "Points", "ColorArrayName": ["POINTS", ""]}
    simple.Show(snapshot, view, PointSize=1, **plain)
    halos.RemoveSmall = 1
    simple.Show(halos, view, PointSize=4, AmbientColor=[1, 0.6, 0.1], **plain)
    simple.Render(view)
    half = float(side) / 2
    view.CameraFocalPoint, view.CameraPosition = [half, half, 0], [half, half, 4 * half]
    view.CameraParallelProjection, view.CameraParallelScale = 1, half
    simple.SaveScreenshot(picture[0], view)
