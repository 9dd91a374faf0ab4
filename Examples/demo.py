"""Times Halvix's filters beside ParaView's own on generated data, and saves pictures."""

import argparse
import statistics
import time
from pathlib import Path

import numpy as np
from paraview import simple
from paraview.servermanager import SourceProxy
from vtkmodules.util.misc import calldata_type
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.util.vtkConstants import VTK_STRING
from vtkmodules.vtkCommonDataModel import vtkImageData

ISOVALUES = (0.33, 0.32, 0.31, 0.3)


def gyroid(size: int) -> SourceProxy:
    angles = np.linspace(0, 4 * np.pi, size, dtype=np.float32)
    z, y, x = np.meshgrid(angles, angles, angles, indexing="ij", sparse=True)
    values = numpy_to_vtk(
        (np.sin(x) * np.cos(y) + np.sin(y) * np.cos(z) + np.sin(z) * np.cos(x)).ravel()
    )
    values.SetName("gyroid")
    image = vtkImageData()
    image.SetDimensions(size, size, size)
    image.GetPointData().SetScalars(values)
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(image)
    source.UpdatePipeline()
    return source


def time_isovalues(name: str, contour: SourceProxy) -> None:
    milliseconds = []
    for isovalue in ISOVALUES:
        contour.Isosurfaces = [isovalue]
        start = time.perf_counter()
        contour.UpdatePipeline()
        milliseconds.append(1e3 * (time.perf_counter() - start))
    surface = contour.GetClientSideObject().GetOutputDataObject(0)
    report = surface.GetFieldData().GetAbstractArray("HalvixBackend")
    print(
        f"{name:18}{milliseconds[0]:9.1f} ms{statistics.median(milliseconds[1:]):11.1f} ms"
        f"{surface.GetNumberOfCells():12,}  {report.GetValue(0) if report else ''}"
    )


def why_not_cuda() -> str | None:
    """The error that a filter gives when it must use CUDA, if it gives one."""
    errors: list[str] = []

    @calldata_type(VTK_STRING)  # type: ignore[untyped-decorator]
    def collect(_caller: object, _event: str, message: str) -> None:
        errors.append(message.strip().split("): ", 1)[-1])

    probe = simple.HalvixContour(Input=gyroid(4), Backend="CUDA")
    probe.GetClientSideObject().AddObserver("ErrorEvent", collect)
    probe.UpdatePipeline()
    return errors[0] if errors else None


def save_picture(source: SourceProxy, path: Path) -> None:
    view = simple.CreateRenderView(OrientationAxesVisibility=0)
    display = simple.Show(source, view)
    display.ColorArrayName = [None, ""]
    display.DiffuseColor = [0.95, 0.7, 0.3]
    display.Specular = 0.4
    view.CameraPosition = [2.2, 1.4, 3]
    simple.ResetCamera(view)
    simple.SaveScreenshot(str(path), view, ImageResolution=[900, 900])
    simple.Delete(view)
    print("Saved", path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=256, help="samples along each axis")
    parser.add_argument("--pictures", type=Path, default=Path(), help="folder to save into")
    arguments = parser.parse_args()
    arguments.pictures.mkdir(parents=True, exist_ok=True)

    volume = gyroid(arguments.size)
    title = f"Gyroid, {arguments.size}^3"
    print(f"{title:18}{'first':>12}{'new isovalue':>14}{'triangles':>12}  backend")
    contour = simple.HalvixContour(Input=volume)
    time_isovalues("Halvix, Auto", contour)
    if reason := why_not_cuda():
        print(f"{'Halvix, CUDA':18}not run: {reason}")
    else:
        time_isovalues("Halvix, CUDA", simple.HalvixContour(Input=volume, Backend="CUDA"))
    time_isovalues("ParaView Contour", simple.Contour(Input=volume))

    save_picture(contour, arguments.pictures / "contour.png")
    contour.CloseBorders = 1
    save_picture(contour, arguments.pictures / "contour-closed.png")


main()
