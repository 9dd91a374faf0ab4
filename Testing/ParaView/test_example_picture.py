# SPDX-License-Identifier: BSD-3-Clause
"""Runs examples, and compares their pictures with the manual's.

The arguments are the folder to draw into, and the examples' names.
"""

import runpy
import sys
import unittest
from pathlib import Path

from paraview import simple
from support import assert_same_picture, run

FOLDER, *NAMES = sys.argv[1:]
ROOT = Path(__file__).resolve().parents[2]


class ExamplePicture(unittest.TestCase):
    def test_the_pictures_match_the_manuals(self):
        Path(FOLDER).mkdir(exist_ok=True)
        for name in NAMES:
            with self.subTest(name):
                picture = Path(FOLDER, f"{name}.png")
                picture.unlink(missing_ok=True)
                simple.ResetSession()
                sys.argv = [str(ROOT / "Examples" / f"{name}.py"), str(picture)]
                runpy.run_path(sys.argv[0])
                assert_same_picture(self, str(picture), str(ROOT / "docs/pictures" / picture.name))


run(ExamplePicture)
