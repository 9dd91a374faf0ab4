# SPDX-License-Identifier: BSD-3-Clause
"""halvix.contour on a gyroid that is new each time.

The arguments are the kind of input, the gyroid's size, and the keywords to turn off.
"""

import importlib
import sys
from typing import Any

import halvix
from generated import gyroid_values, isovalue
from timing import RUNS, report, timed


def main() -> None:
    kind, size, *left_out = sys.argv[1:]
    values = gyroid_values(int(size), 1)
    options: dict[str, Any] = dict.fromkeys(left_out, False)
    inputs = [values] * (RUNS + 1)
    if kind == "cupy":
        cupy = importlib.import_module("cupy")
        inputs = [cupy.asarray(values) for _ in inputs]
        cupy.cuda.Device().synchronize()
    elif kind == "image":
        inputs = [importlib.import_module("vtk_data").image_of(values) for _ in inputs]
        # As the Python plugin does.
        options.update(cache=halvix.Cache(), progress=lambda _: None)

    def contour(step: int) -> Any:
        return halvix.contour(inputs[step], isovalue(step), backend="cuda", **options)

    milliseconds, surface = timed(contour)
    last = halvix.last_report()
    assert last and not last.reused_input
    triangles = surface.GetNumberOfCells() if kind == "image" else len(surface.faces)
    report(milliseconds, last.summary, result=triangles, peak=last.peak_device_bytes)


main()
