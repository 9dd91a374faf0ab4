"""Renders open and closed surfaces. The arguments are the baseline and the picture to write."""

import sys
import unittest

import numpy as np
from paraview import simple
from support import BACKEND, run, wavelet
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOImage import vtkPNGReader

BASELINE, PICTURE = sys.argv[1:]


def pixels_of(path):
    reader = vtkPNGReader()
    reader.SetFileName(path)
    reader.Update()
    return vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars()).astype(int)


class ContourPicture(unittest.TestCase):
    def test_the_picture_matches_its_baseline(self):
        source = wavelet()
        view = simple.CreateRenderView(OrientationAxesVisibility=0, ViewSize=[600, 300])
        shells = simple.HalvixContour(
            Input=source, Backend=BACKEND, Isosurfaces=[157, 230], Partitions=3
        )
        solid = simple.HalvixContour(
            Input=source, Backend=BACKEND, Isosurfaces=[140], CloseBorders=1
        )
        simple.Show(shells, view)
        simple.Show(solid, view, Position=[26, 0, -10])
        view.CameraFocalPoint = [13, 0, -5]
        view.CameraPosition = [36, 25, 48]
        simple._DisableFirstRenderCameraReset()
        simple.SaveScreenshot(PICTURE, view)

        differing = np.abs(pixels_of(PICTURE) - pixels_of(BASELINE)).max(axis=1) > 24
        # Other renderers smooth edges differently.
        self.assertLess(differing.mean(), 0.01)


run(ContourPicture)
