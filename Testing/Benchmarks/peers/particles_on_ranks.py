"""Times box 8 M under pvbatch. The argument is a backend of Halvix, or Redistribute for the peer.

It prints the median ms, or nothing if particles were lost.
"""

import statistics
import sys
import time

from paraview import simple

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
    source = simple.ProgrammableSource(Script=SCRIPT.format(count=COUNT, seed=0))
    source.ScriptRequestInformation = (
        "self.GetOutputInformation(0).Set(self.CAN_HANDLE_PIECE_REQUEST(), 1)"
    )
    is_peer = sys.argv[1] == "Redistribute"
    if is_peer:
        timed = simple.RedistributeDataSet(Input=source)
    else:
        timed = simple.HalvixParticleGhosts(Input=source, Backend=sys.argv[1], UseBox=1)
        timed.Box, timed.Periodic, timed.GhostWidth = [0, 1] * 3, [1, 1, 1], GHOST_WIDTH
        timed.UpdatePipeline()

    seconds = []
    for seed in range(1, 2 if is_peer else 6):
        source.Script = SCRIPT.format(count=COUNT, seed=seed)
        source.UpdatePipeline()
        # It returns when all ranks have their input.
        source.GetDataInformation()
        start = time.perf_counter()
        timed.UpdatePipeline()
        seconds.append(time.perf_counter() - start)
    expected = COUNT if is_peer else 1.1 * COUNT
    if abs(timed.GetDataInformation().GetNumberOfPoints() / expected - 1) < 0.002:
        print("result", 1e3 * statistics.median(seconds), "{}")


main()
