# SPDX-License-Identifier: BSD-3-Clause
"""A release's examples for ParaView run as they are, and draw the pictures of its manual."""

import runpy
import sys
import tempfile
from pathlib import Path
from typing import Any
from unittest import mock

from paraview import simple
from records import Case, run
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOImage import vtkPNGReader


def run_example(name: str, *arguments: str) -> dict[str, Any]:
    simple.ResetSession()
    with mock.patch.object(sys, "argv", [name, *arguments]):
        return runpy.run_path(f"Examples/{name}")


def pixels_of(picture: Path) -> Any:
    reader = vtkPNGReader()
    reader.SetFileName(str(picture))
    reader.Update()
    return vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars()).astype(int)


class Scripts(Case):
    def test_the_contour_has_its_triangles(self) -> None:
        contour = run_example("contour.py")["contour"]
        self.assertEqual(contour.GetDataInformation().GetNumberOfCells(), 5504)

    def test_the_others_draw_their_pictures(self) -> None:
        baselines = sorted(Path("Pictures").glob("*.png"))
        self.assertTrue(baselines)
        with tempfile.TemporaryDirectory() as folder:
            # This one relies on ParaView placing the camera, as it does for its first picture only.
            run_example("two_materials.py", f"{folder}/two_materials.png")
            # The demo runs four examples itself.
            run_example("demo.py", "--size=32", f"--pictures={folder}")
            for baseline in baselines:
                with self.subTest(baseline.name):
                    apart = abs(pixels_of(Path(folder, baseline.name)) - pixels_of(baseline))
                    # Other renderers smooth edges differently.
                    self.assertLess((apart.max(axis=1) > 24).mean(), 0.01)


run(Scripts)
