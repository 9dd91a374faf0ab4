# SPDX-License-Identifier: BSD-3-Clause
"""What the tests of Halvix Surface share: scenes, pictures, and the mapper's report."""

import re
import tempfile
from pathlib import Path

from paraview import simple
from support import BACKEND, pixels_of

SIZE = (320, 240)
BACKGROUND = (0, 51, 0)


def new_view():
    view = simple.CreateView("RenderView", ViewSize=SIZE, OrientationAxesVisibility=0)
    view.UseColorPaletteForBackground = 0
    view.Background = [channel / 255 for channel in BACKGROUND]
    return view


def contour_of(source, *values, **properties):
    return simple.HalvixContour(
        source, ContourBy="RTData", Isosurfaces=list(values), Backend=BACKEND, **properties
    )


def calculated(source, name, function, **properties):
    return simple.Calculator(source, ResultArrayName=name, Function=function, **properties)


def show(source, view):
    display = simple.Show(source, view)
    display.SetRepresentationType("Halvix Surface")
    view.CameraPosition = (3, 2, 4)
    view.ResetCamera()
    return display


def picture_of(view):
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "picture.png"))
        simple.SaveScreenshot(path, view, ImageResolution=SIZE)
        return pixels_of(path)


def mapper_of(display):
    return display.GetClientSideObject().GetActiveRepresentation().GetActor().GetMapper()


def said_by(mapper, name):
    """It reads what the mapper prints, which needs no Python wrapper of its class."""
    return re.search(f"^ *{name}: (.*)", str(mapper), re.M)[1]


def bytes_sent_by(mapper):
    return int(said_by(mapper, "BytesUploaded")) + int(said_by(mapper, "BytesCopiedOnGpu"))
