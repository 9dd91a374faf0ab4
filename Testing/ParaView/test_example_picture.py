"""Runs an example. The arguments are the script, its baseline and the picture to write."""

import runpy
import sys
import unittest

from support import assert_same_picture, run

SCRIPT, BASELINE, PICTURE = sys.argv[1:]


class ExamplePicture(unittest.TestCase):
    def test_the_picture_matches_its_baseline(self):
        sys.argv = [SCRIPT, PICTURE]
        runpy.run_path(SCRIPT)
        assert_same_picture(self, PICTURE, BASELINE)


run(ExamplePicture)
