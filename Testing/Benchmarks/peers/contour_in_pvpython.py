# SPDX-License-Identifier: BSD-3-Clause
"""Times a new isovalue as ParaView's user sees it: until its data information is there."""

import statistics
import time

from generated import gyroid_values, isovalue
from paraview import simple
from timing import report
from vtk_data import image_of
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkCommonDataModel import vtkPolyData


def main() -> None:
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(image_of(gyroid_values(1024, 1)))
    source.UpdatePipeline()
    # On one core, the volume's own range would take minutes.
    backend = vtkSMPTools.GetBackend()
    vtkSMPTools.SetBackend("STDThread")
    source.GetDataInformation()
    vtkSMPTools.SetBackend(backend)
    contour = simple.HalvixContour(Input=source, Backend="CUDA", ComputeScalars=0)
    runs = []
    for step in range(7, -1, -1):
        marks = [time.perf_counter()]
        contour.Isosurfaces = [isovalue(step)]
        contour.UpdatePipeline()
        marks.append(time.perf_counter())
        triangles = contour.GetDataInformation().GetNumberOfCells()
        runs.append((marks[1] - marks[0], time.perf_counter() - marks[1]))
    update, information = (1e3 * statistics.median(part) for part in zip(*runs[1:], strict=True))

    plain = vtkPolyData()
    plain.DeepCopy(contour.GetClientSideObject().GetOutputDataObject(0))
    for array in plain.GetPoints().GetData(), plain.GetPointData().GetNormals():
        array.Modified()
    copy = simple.TrivialProducer()
    copy.GetClientSideObject().SetOutput(plain)
    copy.UpdatePipeline()
    start = time.perf_counter()
    if copy.GetDataInformation().GetNumberOfCells() == triangles > 0:
        own = 1e3 * (time.perf_counter() - start)
        report([1e3 * sum(run) for run in runs], update=update, information=information, own=own)


main()
