"""Flying Edges of VTK 9.7 on oneTBB. The arguments are the gyroid's size and periods."""

import json
import statistics
import sys
import time

from gyroid_image import SHORTS_PER_UNIT, gyroid
from vtkmodules.vtkCommonCore import vtkSMPTools, vtkVersion
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D


def main() -> None:
    if not vtkVersion.GetVTKVersion().startswith("9.7") or not vtkSMPTools.SetBackend("TBB"):
        raise SystemExit("This needs VTK 9.7 with oneTBB.")
    shorts = "--shorts" in sys.argv
    peer = vtkFlyingEdges3D()
    peer.SetInputData(gyroid(int(sys.argv[1]), int(sys.argv[2]), shorts))
    peer.ComputeNormalsOn()
    peer.ComputeScalarsOff()
    seconds = []
    for step in range(5, -1, -1):
        value = 0.3 + 1e-3 * step
        peer.SetValue(0, round(value * SHORTS_PER_UNIT) + 0.5 if shorts else value)
        start = time.perf_counter()
        peer.Update()
        seconds.append(time.perf_counter() - start)
    counters = {"result": peer.GetOutput().GetNumberOfCells(), "first": 1e3 * seconds[0]}
    print("result", 1e3 * statistics.median(seconds[1:]), json.dumps(counters))


main()
