# SPDX-License-Identifier: BSD-3-Clause
"""Times box 8 M under pvbatch, on the backend that the argument names."""

import sys
import time

from paraview import simple
from timing import RUNS, report

COUNT = 8_000_000
GHOST_WIDTH = (1.1 ** (1 / 3) - 1) / 4

SCRIPT = """
import numpy as np
from vtkmodules.numpy_interface import dataset_adapter
from vtkmodules.util import numpy_support
from vtkmodules.vtkCommonDataModel import vtkCellArray
from vtkmodules.vtkParallelCore import vtkMultiProcessController

world = vtkMultiProcessController.GetGlobalController()
rank, count = world.GetLocalProcessId(), {count} // world.GetNumberOfProcesses()
random = np.random.default_rng([{seed}, rank])
data = dataset_adapter.WrapDataObject(self.GetOutput())
data.Points = random.random((count, 3), np.float32)
data.PointData.append(random.random((count, 3), np.float32), "Velocity")
data.PointData.append(random.random(count, np.float32), "Mass")
data.PointData.append(np.arange(count) + rank * count, "Id")
vertices = vtkCellArray()
vertices.SetData(1, numpy_support.numpy_to_vtkIdTypeArray(np.arange(count), deep=True))
self.GetOutput().SetVerts(vertices)
"""


def main() -> None:
    source = simple.ProgrammableSource()
    source.ScriptRequestInformation = (
        "self.GetOutputInformation(0).Set(self.CAN_HANDLE_PIECE_REQUEST(), 1)"
    )
    timed = simple.HalvixParticleGhosts(Input=source, Backend=sys.argv[1], UseBox=1)
    timed.Box, timed.Periodic, timed.GhostWidth = [0, 1] * 3, [1, 1, 1], GHOST_WIDTH

    milliseconds = []
    for seed in range(1 + RUNS):
        source.Script = SCRIPT.format(count=COUNT, seed=seed)
        source.UpdatePipeline()
        # It returns when all ranks have their input.
        source.GetDataInformation()
        start = time.perf_counter()
        timed.UpdatePipeline()
        milliseconds.append(1e3 * (time.perf_counter() - start))
    if abs(timed.GetDataInformation().GetNumberOfPoints() / (1.1 * COUNT) - 1) < 0.002:
        report(milliseconds)


main()
