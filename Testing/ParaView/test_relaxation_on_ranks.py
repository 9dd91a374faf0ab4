# SPDX-License-Identifier: BSD-3-Clause
"""Halvix Field Relaxation under pvbatch, on any number of ranks, against itself on one."""

import unittest

import numpy as np
from paraview import servermanager, simple
from relaxing import figure_of, image_of, relaxation_of, values_of
from support import run, size_of
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource

EXTENT = [0, 40, 0, 33, 0, 28]
SHAPE = (29, 34, 41)


def in_pieces():
    return simple.Calculator(
        Input=simple.Wavelet(WholeExtent=EXTENT, Center=[20, 15, 12]),
        ResultArrayName="u",
        Function="if(RTData > 150 | coordsX == 0, -9999, RTData)",
    )


def on_one_rank():
    wavelet = vtkRTAnalyticSource()
    wavelet.SetWholeExtent(*EXTENT)
    wavelet.SetCenter(20, 15, 12)
    wavelet.Update()
    values = vtk_to_numpy(wavelet.GetOutput().GetPointData().GetScalars()).reshape(SHAPE)
    holes = (values > 150) | (np.arange(SHAPE[2]) == 0)
    return image_of(u=np.where(holes, -9999, values.astype(float)), RTData=values)


def fetched(source):
    """The indices [z, y, x] and the values of every rank's samples, shared ones once for each."""
    cloud = servermanager.Fetch(simple.ConvertToPointCloud(Input=source))
    places = vtk_to_numpy(cloud.GetPoints().GetData()).round().astype(int)
    return tuple(places.T[::-1]), vtk_to_numpy(cloud.GetPointData().GetArray("u"))


class RelaxationOnRanks(unittest.TestCase):
    def relaxations(self, **settings):
        settings |= {"Field": "u", "UseMissingValue": 1, "Conductivity": "RTData"}
        serial = values_of(relaxation_of(on_one_rank(), **settings), "u")
        return relaxation_of(in_pieces(), **settings), serial

    def test_jacobi_gives_the_serial_bits(self):
        pieces, serial = self.relaxations(
            Method="Jacobi", MaximumIterations=150, Tolerance=0, KeepOpenGaps=1, Periodic=[0, 0, 1]
        )
        places, values = fetched(pieces)
        self.assertGreater(len(values), serial.size)
        np.testing.assert_array_equal(values, serial[places])

    def test_multigrid_gives_the_serial_solution(self):
        pieces, serial = self.relaxations(Partitions=2)
        places, values = fetched(pieces)
        np.testing.assert_allclose(values, serial[places], atol=1e-5 * np.ptp(serial))
        self.assertEqual(figure_of(pieces, "Converged"), 1)

    def test_a_subset_is_cut_from_the_solution_of_the_whole(self):
        pieces, serial = self.relaxations()
        subset = simple.ExtractSubset(Input=pieces)
        for subset.VOI in ([10, 19, 8, 15, 5, 12], [12, 17, 8, 15, 5, 12], [0, 40, 3, 30, 9, 25]):
            places, values = fetched(subset)
            np.testing.assert_allclose(values, serial[places], atol=1e-5 * np.ptp(serial))
            self.assertEqual(places[2].max(), subset.VOI[1])

    def test_a_contour_gets_solved_ghosts(self):
        settings = {"Field": "u", "UseMissingValue": 1}
        sizes = [
            size_of(
                simple.HalvixContour(
                    Input=relaxation_of(source, **settings), ContourBy="u", Isosurfaces=[120]
                )
            )[1]
            for source in (in_pieces(), on_one_rank())
        ]
        self.assertEqual(sizes[0], sizes[1])


run(RelaxationOnRanks)
