# SPDX-License-Identifier: BSD-3-Clause
"""The demo, and those of the manual's recipes that no other test runs on a real file."""

import tempfile
import unittest
from pathlib import Path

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

ROOT = Path(__file__).resolve().parents[2]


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
