# SPDX-License-Identifier: BSD-3-Clause
"""Records a release into its folder, which needs use_package.py and use_paraview.py first.

Run it once, in pvpython with that release's plugin and package: pvpython --dr record.py 0.1 0.1
"""

import os
import runpy
from pathlib import Path
from typing import Any

import halvix
import numpy as np
from paraview import simple
from records import FROZEN, RELEASE, describe_class, describe_output, describe_proxy, save
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData
from vtkmodules.vtkIOLegacy import vtkDataSetWriter


def array_of(name: str, values: Any, kind: Any = np.float32) -> Any:
    array = numpy_to_vtk(np.ascontiguousarray(values, kind), deep=True)
    array.SetName(name)
    return array


def image_of(values: Any) -> vtkImageData:
    image = vtkImageData()
    image.SetDimensions(values.shape[::-1])
    image.SetOrigin(1, -2, 0.5)
    image.SetSpacing(0.5, 0.75, 1)
    image.GetPointData().SetScalars(array_of("Height", values.ravel()))
    image.GetPointData().AddArray(array_of("Other", np.arange(values.size) % 17, np.float64))
    cells = np.arange(image.GetNumberOfCells())
    image.GetCellData().SetScalars(array_of("Material", cells % 5, np.int32))
    return image


def cloud_of(positions: Any) -> vtkPolyData:
    points = vtkPoints()
    points.SetData(array_of("Points", positions))
    cloud = vtkPolyData()
    cloud.SetPoints(points)
    cloud.GetPointData().SetScalars(array_of("Heat", 1 + positions[:, 0] * positions[:, 1]))
    cloud.GetPointData().SetVectors(array_of("Velocity", positions[:, ::-1] - 0.5, np.float64))
    cloud.GetPointData().AddArray(array_of("Kind", np.arange(len(positions)) % 3, np.int32))
    return cloud


def write_inputs() -> None:
    """They are kept as files, so that no machine's sine or random numbers change them.

    Nothing in them is symmetric, since rounding would then decide ties.
    """
    random = np.random.default_rng(1)
    z, y, x = np.mgrid[:7, :8, :9]
    waves = np.sin(0.61 * x + 0.2) + np.cos(0.73 * y) * np.sin(0.52 * z + 0.4)
    holes = np.where(np.hypot(np.hypot(x - 4.2, y - 3.4), z - 3) < 2.6, np.nan, waves)
    ways = random.normal(size=(300, 3))
    scan = ways * (random.normal(1, 0.02, 300) / np.linalg.norm(ways, axis=1))[:, None]
    inputs = {
        "volume": image_of(waves),
        "holes": image_of(holes),
        "scan": cloud_of(scan),
        "particles": cloud_of(random.random((150, 3))),
    }
    Path("Inputs").mkdir()
    for name, data in inputs.items():
        writer = vtkDataSetWriter()
        writer.SetFileTypeToBinary()
        writer.SetFileName(f"Inputs/{name}.vtk")
        writer.SetInputData(data)
        writer.Write()


def main() -> None:
    os.chdir(FROZEN)
    if not halvix.__version__.startswith(f"{RELEASE}.") or Path("Inputs").exists():
        raise SystemExit(f"Only Halvix {RELEASE} may record {RELEASE}, and only once.")
    write_inputs()

    names = [name for name in halvix.__all__ if name.startswith("vtk")]
    save("classes", {name: describe_class(getattr(halvix, name)) for name in names})
    outputs = runpy.run_path("use_package.py")["outputs"]()
    save("outputs", {name: describe_output(data) for name, data in outputs})

    proxies = {
        name: simple.FindSource(name) for name in runpy.run_path("use_paraview.py")["FILTERS"]
    }
    simple.SaveState("defaults.pvsm")
    made = {
        name: proxy.GetClientSideObject().GetOutputDataObject(0) for name, proxy in proxies.items()
    }
    save("paraview_outputs", {name: describe_output(data) for name, data in made.items()})
    save("paraview", {name: describe_proxy(proxy) for name, proxy in proxies.items()})


main()
