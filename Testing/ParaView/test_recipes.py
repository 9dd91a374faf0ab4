# SPDX-License-Identifier: BSD-3-Clause
"""The demo, and those of the manual's recipes that no other test runs on a real file."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from paraview import simple
from support import (
    assert_same_picture,
    pixels_of,
    real_data,
    real_volume,
    run,
    run_example,
    size_of,
)
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkMultiBlockDataSet
from vtkmodules.vtkIOImage import vtkTIFFWriter
from vtkmodules.vtkIOXML import vtkXMLImageDataWriter, vtkXMLMultiBlockDataWriter

ROOT = Path(__file__).resolve().parents[2]


def pipe_image(on_cells=False):
    """12³ labels in metres, with a straight pore of 4 x 4 voxels along z. No array is active."""
    labels = np.full((12, 12, 12), 85, np.uint8)
    labels[:, 4:8, 4:8] = 0
    image, array = vtkImageData(), numpy_to_vtk(labels.ravel(), deep=True)
    image.SetDimensions([12 + on_cells] * 3)
    image.SetSpacing([1e-6] * 3)
    array.SetName("phase")
    image.GetAttributes(int(on_cells)).AddArray(array)
    return image


class Recipes(unittest.TestCase):
    def setUp(self):
        simple.ResetSession()
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def check_picture(self, name, *arguments):
        run_example(name, *arguments, picture := self.folder / "picture.png")
        assert_same_picture(self, str(picture), str(ROOT / "docs" / "pictures" / f"{name}.png"))

    def test_the_demo_draws_seven_jobs(self):
        run_example("demo", "--size=48", f"--pictures={self.folder}")
        pictures = [pixels_of(str(file)) for file in self.folder.glob("*.png")]
        self.assertEqual(len(pictures), 7)
        for pixels in pictures:
            self.assertGreater((pixels != pixels[0]).any(axis=1).mean(), 0.005)

    def test_isovalues(self):
        made = run_example("isovalues", real_volume(self, "ironProt.vtk"))
        made["surface"].Isosurfaces = [153.5]
        stock = simple.Contour(made["volume"], Isosurfaces=[153.5])
        self.assertEqual(size_of(made["surface"]), size_of(stock))

    def saved(self, writer, data, name):
        writer.SetInputData(data)
        writer.SetFileName(str(self.folder / name))
        writer.Write()
        return self.folder / name

    def test_volumes_as_people_save_them(self):
        stack = pipe_image()
        stack.GetPointData().SetActiveScalars("phase")
        for file in (
            self.saved(vtkTIFFWriter(), stack, "stack.TIF"),
            self.saved(vtkXMLImageDataWriter(), pipe_image(), "points.vti"),
            self.saved(vtkXMLImageDataWriter(), pipe_image(on_cells=True), "cells.vti"),
        ):
            with self.subTest(file.name):
                self.assertEqual(run_example("electrode_phases", file)["shares"], {85: 8 / 9})
                self.assertGreater(size_of(run_example("isovalues", file)["surface"])[0], 0)
                run_example("tortuosity", file, csv := self.folder / "factors.csv")
                factors = np.genfromtxt(csv, delimiter=",", names=True)["Tortuosity"]
                np.testing.assert_allclose(factors, [np.inf, np.inf, 1], rtol=1e-5)

    def test_a_part_of_blocks_is_one_file(self):
        blocks = vtkMultiBlockDataSet()
        for index in range(2):
            blocks.SetBlock(index, block := pipe_image())
            block.SetOrigin(0, 0, 11e-6 * index)
        file = self.saved(vtkXMLMultiBlockDataWriter(), blocks, "blocks.vtm")
        made = run_example("scan_to_stl", file, 42.5, self.folder / "part.stl")
        self.assertTrue(made["closed"])
        self.assertAlmostEqual(made["volume"] / (22 * (121 - 16) * 1e-18), 1, delta=0.03)
        with self.assertRaisesRegex(SystemExit, "reaches 900"):
            run_example("scan_to_stl", file, 900, self.folder / "none.stl")

    def test_a_clean_scan(self):
        saved = self.folder / "clean.vtk"
        self.check_picture("clean_scan", real_data(self, "points", "autzen_trim.vtp"), saved)
        clean = simple.OpenDataFile(str(saved))
        self.assertEqual(size_of(clean)[0], 110_000 - 3849)
        self.assertIn("Normals", clean.PointData.keys())

    def test_the_picture_of_a_tortuosity(self):
        self.check_picture(
            "tortuosity", real_volume(self, "electrode64.mhd"), self.folder / "t.csv"
        )

    def test_the_picture_of_halos(self):
        snapshot = real_data(self, "points", "pos2d_cosmo_128_100.vtp")
        self.check_picture("find_halos", snapshot, 100, self.folder / "t.csv")


run(Recipes)
