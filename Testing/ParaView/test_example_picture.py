# SPDX-License-Identifier: BSD-3-Clause
"""Runs an example, and compares its pictures with the manual's.

The arguments are the script, the folder to draw into, and for the demo the names of its pictures.
"""

import runpy
import sys
import unittest
from pathlib import Path

from support import assert_same_picture, run

SCRIPT, FOLDER, *NAMES = sys.argv[1:]
BASELINES = Path(__file__).resolve().parents[2] / "docs" / "pictures"


class ExamplePicture(unittest.TestCase):
    def test_the_pictures_match_the_manuals(self):
        pictures = [Path(FOLDER, f"{name}.png") for name in NAMES or [Path(SCRIPT).stem]]
        Path(FOLDER).mkdir(exist_ok=True)
        for picture in pictures:
            picture.unlink(missing_ok=True)
        options = ["--size=32", f"--pictures={FOLDER}"] if NAMES else [str(pictures[0])]
        sys.argv = [SCRIPT, *options]
        runpy.run_path(SCRIPT)
        for picture in pictures:
            with self.subTest(picture.name):
                assert_same_picture(self, str(picture), str(BASELINES / picture.name))


run(ExamplePicture)
