# SPDX-License-Identifier: BSD-3-Clause
"""Cleans a scan, and saves its points with their normals.

Run it with pvpython, the scan, the output's name, and perhaps a picture's.
"""

import sys

from paraview import simple

file, output, *picture = sys.argv[1:]

scan = simple.OpenDataFile(file)
clean = simple.HalvixDenoise(simple.HalvixOutliers(scan))
oriented = simple.HalvixPointNormals(clean)
simple.SaveData(output, oriented)

if picture:
    scan.UpdatePipeline()
    west, east, south, north, bottom, _ = scan.GetDataInformation().GetBounds()
    x, y, width = (west + east) / 2, (south + north) / 2, east - west
    layout = simple.CreateLayout()
    layout.SplitHorizontal(0, 0.5)
    for place, points in enumerate((scan, clean), start=1):
        # Exaggerated slopes of normals that are fitted to a few points show how rough those lie.
        fitted = simple.HalvixPointNormals(points, Neighbors=8)
        shaded = simple.Calculator(fitted, Function="4 * Normals_X - 4 * Normals_Y")
        view = simple.CreateRenderView(OrientationAxesVisibility=0)
        layout.AssignView(place, view)
        simple.Show(shaded, view, Representation="Points", PointSize=3, Ambient=1, Diffuse=0)
        simple.Render(view)
        view.CameraFocalPoint, view.CameraViewUp = [x, y - width / 20, bottom], [0, 0, 1]
        view.CameraPosition = [x, y - width / 2, bottom + width / 2]
    simple.GetColorTransferFunction("Result").RGBPoints = [-1, 0.1, 0.15, 0.1, 1, 1, 0.97, 0.85]
    layout.SetSize(800, 400)
    simple.SaveScreenshot(picture[0], layout)
    # ParaView 5.11 would mix up the graphics contexts of these views and of later ones.
    for view in simple.GetRenderViews():
        simple.Delete(view)
