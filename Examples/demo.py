# SPDX-License-Identifier: BSD-3-Clause
"""Times Halvix's filters on generated data, beside ParaView's own, and saves a picture of each."""

import argparse
import runpy
import statistics
import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from paraview import simple
from paraview.servermanager import SourceProxy
from vtkmodules.numpy_interface import dataset_adapter
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkDataSet, vtkImageData, vtkPolyData

PICTURES = ("gyroid", "denoise_scan", "fill_holes", "splash")


def source_of(data: vtkDataSet) -> SourceProxy:
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(data)
    source.UpdatePipeline()
    return source


def image_of(values: NDArray[np.float32]) -> SourceProxy:
    array = numpy_to_vtk(values.ravel())
    array.SetName("values")
    image = vtkImageData()
    image.SetDimensions(values.shape[::-1])
    image.GetPointData().SetScalars(array)
    return source_of(image)


def gyroid(size: int) -> NDArray[np.float32]:
    angles = np.linspace(0, 4 * np.pi, size, dtype=np.float32)
    z, y, x = np.meshgrid(angles, angles, angles, indexing="ij", sparse=True)
    return np.sin(x) * np.cos(y) + np.sin(y) * np.cos(z) + np.sin(z) * np.cos(x)


def map_with_holes(size: int) -> NDArray[np.float32]:
    angles = np.linspace(0, 6 * np.pi, size, dtype=np.float32)
    heights = np.sin(angles)[None, :, None] * np.cos(angles)
    return np.where(heights > 0.7, np.nan, heights)


def noisy_sphere(count: int) -> SourceProxy:
    random = np.random.default_rng(1)
    ways = random.normal(size=(count, 3))
    radii = random.normal(1, 2 / np.sqrt(count), count)
    cloud = dataset_adapter.WrapDataObject(vtkPolyData())
    cloud.Points = (ways * (radii / np.linalg.norm(ways, axis=1))[:, None]).astype(np.float32)
    return source_of(cloud.VTKObject)


def time_updates(name: str, source: SourceProxy, setting: str, values: list[float]) -> None:
    """Turns one setting, as a user would."""
    times = []
    for value in values:
        setattr(source, setting, value)
        start = time.perf_counter()
        source.UpdatePipeline()
        times.append(1e3 * (time.perf_counter() - start))
    output = source.GetClientSideObject().GetOutputDataObject(0)
    report = output.GetFieldData().GetAbstractArray("HalvixBackend")
    backend = report.GetValue(0) if report else ""
    print(
        f"{name:42}{times[0]:8.0f} ms{statistics.median(times[1:]):9.0f} ms  {backend}", flush=True
    )
    simple.Delete(source)


def time_filters(size: int) -> None:
    print(f"{'':42}{'first':>11}{'new setting':>12}  backend")
    volume, isovalues = image_of(gyroid(size)), [0.33, 0.32, 0.31, 0.3]
    time_updates(
        f"Halvix Contour, {size}^3", simple.HalvixContour(volume), "Isosurfaces", isovalues
    )
    time_updates("  ParaView's Contour", simple.Contour(volume), "Isosurfaces", isovalues)

    count = 4 * size**2
    scan = noisy_sphere(count)
    smoother = simple.HalvixPointSmoother(scan)
    time_updates(f"Halvix Point Smoother, {count:,} points", smoother, "Iterations", [75, 74, 73])

    filled = simple.HalvixFieldRelaxation(image_of(map_with_holes(4 * size)))
    time_updates(f"Halvix Field Relaxation, {4 * size}^2", filled, "Tolerance", [1e-6, 2e-6, 3e-6])

    ghosts = simple.HalvixParticleGhosts(scan, BlocksPerProcess=8)
    time_updates(f"Halvix Particle Ghosts, {count:,} points", ghosts, "GhostWidth", [0.1, 0.2, 0.3])
    grid = simple.HalvixParticlesToGrid(scan, Dimensions=[size // 2] * 3)
    radii = [13 / size, 11 / size, 9 / size]
    time_updates(f"Halvix Particles To Grid, {size // 2}^3", grid, "Radius", radii)


def save_pictures(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in PICTURES:
        simple.ResetSession()
        script, picture = Path(__file__).with_name(f"{name}.py"), folder / f"{name}.png"
        sys.argv = [str(script), str(picture)]
        runpy.run_path(str(script))
        print("Saved", picture, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=256, help="the volume's side; the rest follows")
    parser.add_argument("--pictures", type=Path, default=Path(), help="folder to save into")
    arguments = parser.parse_args()
    time_filters(arguments.size)
    print()
    save_pictures(arguments.pictures)


main()
