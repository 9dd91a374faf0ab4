# SPDX-License-Identifier: BSD-3-Clause
"""Times a new isovalue in ParaView at its defaults, until the frame is finished.

Its arguments are the gyroid's size and its periods. It needs a display.
"""

import re
import statistics
import sys
import time
from typing import Any

import numpy as np
from generated import gyroid_values, isovalue
from paraview import simple
from timing import report
from vtk_data import image_of
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkSMPTools


def gyroid(size: int, periods: int) -> Any:
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(image_of(gyroid_values(size, periods)))
    source.UpdatePipeline()
    # On one core, the volume's own range would take minutes.
    backend = vtkSMPTools.GetBackend()
    vtkSMPTools.SetBackend("STDThread")
    source.GetDataInformation()
    vtkSMPTools.SetBackend(backend)
    return source


def draw(view: Any) -> None:
    view.StillRender()
    view.GetRenderWindow().WaitForCompletion()


def steps_of(contour: Any, display: Any, view: Any, step: int) -> dict[str, float]:
    """The ms of each step. The GUI gathers both kinds of information after every Apply."""
    marks = {"": time.perf_counter()}
    contour.Isosurfaces = [isovalue(step)]
    contour.UpdatePipeline()
    marks["filter"] = time.perf_counter()
    view.Update()
    marks["geometry"] = time.perf_counter()
    contour.GetDataInformation()
    display.GetRepresentedDataInformation()
    marks["information"] = time.perf_counter()
    draw(view)
    marks["frame"] = time.perf_counter()
    draw(view)
    marks["redraw"] = time.perf_counter()
    return dict(zip(list(marks)[1:], 1e3 * np.diff(list(marks.values())), strict=True))


def total_of(steps: dict[str, float]) -> float:
    return sum(steps.values()) - steps["redraw"]


def pixels_of(view: Any) -> Any:
    image = view.SMProxy.CaptureWindow(1)
    image.UnRegister(None)
    return vtk_to_numpy(image.GetPointData().GetScalars()).astype(int)


def main() -> None:
    contour = simple.HalvixContour(Input=gyroid(*map(int, sys.argv[1:3])))
    contour.Isosurfaces = [isovalue(10)]
    view = simple.CreateView("RenderView", ViewSize=(1920, 1080))
    display = simple.Show(contour, view)
    view.CameraPosition = (3, 2, 4)
    view.ResetCamera()
    runs = [steps_of(contour, display, view, step) for step in range(9, -1, -1)]
    medians = {name: statistics.median(run[name] for run in runs[1:]) for name in runs[0]}
    mapper = display.GetClientSideObject().GetActiveRepresentation().GetActor().GetMapper()
    (way,) = re.findall("Report: (.*)", str(mapper))
    picture = pixels_of(view)

    contour.Isosurfaces = [isovalue(1)]
    contour.UpdatePipeline()
    display.Representation = "Surface"
    stock = total_of(steps_of(contour, display, view, 0))
    differing = (np.abs(pixels_of(view) - picture).max(axis=1) > 1).mean()
    covered = (picture != picture[0]).any(axis=1).mean()
    if differing > 1e-4 or covered < 0.1:
        sys.exit(f"{differing:%} of the pixels differ, {covered:%} are covered. {way}: {medians}")
    triangles = contour.GetDataInformation().GetNumberOfCells()
    report([*map(total_of, runs)], way, **medians, stock=stock, result=triangles)


main()
