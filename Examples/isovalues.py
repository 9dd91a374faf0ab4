# SPDX-License-Identifier: BSD-3-Clause
"""Shows a volume's surface at one isovalue after another, as a user who drags the slider would.

Run it with pvpython, the volume's file, and perhaps a picture's name.
"""

import sys

from paraview import simple

file, *picture = sys.argv[1:]

is_stack = file.lower().endswith((".tif", ".tiff"))
volume = simple.TIFFReader(FileName=file) if is_stack else simple.OpenDataFile(file)
volume.UpdatePipeline()
surface = simple.HalvixContour(volume)
name = surface.ContourBy[1]
low, high = (volume.PointData[name] or volume.CellData[name]).GetRange()
simple.Show(surface)
for fraction in (0.4, 0.5, 0.6):
    surface.Isosurfaces = [low + fraction * (high - low)]
    view = simple.Render()

if picture:
    simple.LoadPalette("BlueGrayBackground")
    simple.Show(surface, ColorArrayName=["POINTS", ""], DiffuseColor=[0.95, 0.7, 0.3])
    view.GetActiveCamera().Azimuth(30)
    view.GetActiveCamera().Elevation(20)
    simple.ResetCamera()
    view.OrientationAxesVisibility, view.ViewSize = 0, [600, 420]
    simple.SaveScreenshot(picture[0], view)
