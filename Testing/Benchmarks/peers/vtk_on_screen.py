# SPDX-License-Identifier: BSD-3-Clause
"""A new isovalue with Flying Edges, until VTK's frame is finished. It needs a display.

Its arguments are the gyroid's size and its periods.
"""

import importlib
import sys

from generated import gyroid_values, isovalue
from timing import report, timed
from vtk_data import image_of, use_all_cores
from vtkmodules import vtkRenderingCore as Rendering
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D


def main() -> None:
    importlib.import_module("vtkmodules.vtkRenderingOpenGL2")
    label, contour = use_all_cores(), vtkFlyingEdges3D()
    contour.SetInputData(image_of(gyroid_values(int(sys.argv[1]), int(sys.argv[2]))))
    contour.ComputeScalarsOff()
    mapper, actor = Rendering.vtkPolyDataMapper(), Rendering.vtkActor()
    mapper.SetInputConnection(contour.GetOutputPort())
    actor.SetMapper(mapper)
    renderer, window = Rendering.vtkRenderer(), Rendering.vtkRenderWindow()
    renderer.AddActor(actor)
    renderer.GetActiveCamera().SetPosition(3, 2, 4)
    renderer.ResetCamera()
    window.AddRenderer(renderer)
    window.SetSize(1920, 1080)
    window.SetMultiSamples(0)

    def show(step: int) -> None:
        contour.SetValue(0, isovalue(step))
        window.Render()
        window.WaitForCompletion()

    report(timed(show)[0], label, result=contour.GetOutput().GetNumberOfCells())


main()
