# SPDX-License-Identifier: BSD-3-Clause
"""Renders open and closed surfaces. The arguments are the baseline and the picture to write."""

import sys
import unittest

from paraview import simple
from support import BACKEND, assert_same_picture, run, wavelet

BASELINE, PICTURE = sys.argv[1:]


class ContourPicture(unittest.TestCase):
    def test_the_picture_matches_its_baseline(self):
        source = wavelet()
        simple.LoadPalette("BlueGrayBackground")
        view = simple.CreateRenderView(OrientationAxesVisibility=0, ViewSize=[600, 300])
        shells = simple.HalvixContour(
            Input=source, Backend=BACKEND, Isosurfaces=[157, 230], Partitions=3
        )
        solid = simple.HalvixContour(
            Input=source, Backend=BACKEND, Isosurfaces=[140], CloseBorders=1
        )
        simple.Show(shells, view)
        moved = simple.Transform(Input=solid)
        moved.Transform.Translate = [26, 0, -10]
        simple.Show(moved, view)
        colours = simple.GetColorTransferFunction("RTData")
        colours.ApplyPreset("Cool to Warm")
        view.CameraFocalPoint = [13, 0, -5]
        view.CameraPosition = [36, 25, 48]
        simple._DisableFirstRenderCameraReset()
        simple.SaveScreenshot(PICTURE, view)
        assert_same_picture(self, PICTURE, BASELINE)


run(ContourPicture)
