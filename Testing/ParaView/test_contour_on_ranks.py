# SPDX-License-Identifier: BSD-3-Clause
"""Halvix Contour under pvbatch, on any number of ranks, against itself on one."""

import unittest

import numpy as np
from paraview import servermanager, simple
from support import (
    BACKEND,
    PARAVIEW,
    blocks_of,
    fetched_triangles,
    real_volume,
    run,
    size_of,
    triangles_of,
    wavelet,
)
from vtkmodules.util.numpy_support import vtk_to_numpy

ASK_FOR_GHOSTS = """
self.GetInputInformation(0, 0).Set(self.GetExecutive().UPDATE_NUMBER_OF_GHOST_LEVELS(), 1)
"""
PASS_ON = "output.ShallowCopy(inputs[0].VTKObject)"


def on_one_rank(source):
    """The same data, whole on the first rank, while the others have none."""
    producer = simple.TrivialProducer()
    algorithm = source.GetClientSideObject().NewInstance()
    if source.GetXMLName() == "NrrdReader":
        algorithm.SetFileName(source.FileName)
    algorithm.Update()
    producer.GetClientSideObject().SetOutput(algorithm.GetOutputDataObject(0))
    return producer


def owned_cells_of(surface):
    """ParaView itself asks a composite dataset for ghost cells."""
    flags = surface.GetCellGhostArray()
    return surface.GetNumberOfCells() - (np.count_nonzero(vtk_to_numpy(flags)) if flags else 0)


def area_of(source):
    sums = servermanager.Fetch(simple.IntegrateVariables(Input=source))
    return sums.GetCellData().GetArray("Area").GetValue(0)


class ContourOnRanks(unittest.TestCase):
    def test_the_wavelet_has_its_triangles(self):
        contour = simple.HalvixContour(Input=wavelet(), Backend=BACKEND, Isosurfaces=[157])
        self.assertEqual(size_of(contour)[1], 5504)

    def test_ghost_cells_can_be_removed_for_a_writer(self):
        blocks = simple.GroupDatasets(Input=[wavelet()])
        contour = simple.HalvixContour(
            blocks, Backend=BACKEND, ContourBy="RTData", Isosurfaces=[157]
        )
        self.assertGreater(size_of(contour)[1], 5504)
        self.assertEqual(size_of(simple.RemoveGhostInformation(contour))[1], 5504)

    def test_pieces_equal_the_serial_surface(self):
        source = wavelet()
        settings = {"Backend": BACKEND, "Isosurfaces": [157, 90], "ContourBy": "RTData"}
        pieces = simple.HalvixContour(Input=source, CloseBorders=1, GenerateGlobalIds=1, **settings)
        serial = simple.HalvixContour(
            Input=on_one_rank(source), CloseBorders=1, GenerateGlobalIds=1, **settings
        )
        serial.UpdatePipeline()
        whole = serial.GetClientSideObject().GetOutputDataObject(0)
        np.testing.assert_array_equal(
            fetched_triangles(pieces, "Normals", "GlobalIds"),
            triangles_of(whole, "Normals", "GlobalIds"),
        )

        ids = vtk_to_numpy(servermanager.Fetch(pieces).GetPointData().GetArray("GlobalIds"))
        self.assertEqual(len(np.unique(ids)), whole.GetNumberOfPoints())
        ranks = servermanager.ActiveConnection.GetNumberOfDataPartitions()
        self.assertEqual(len(ids) > whole.GetNumberOfPoints(), ranks > 1)

    def test_a_cell_array_that_paraview_averages_equals_one_that_halvix_does(self):
        for normals in (0, 1):
            sizes = [
                size_of(
                    simple.HalvixContour(
                        Input=simple.PointDatatoCellData(Input=wavelet()),
                        ContourBy=[where, "RTData"],
                        Isosurfaces=[157],
                        ComputeNormals=normals,
                    )
                )[1]
                for where in ("POINTS", "CELLS")
            ]
            self.assertEqual(sizes, [3828, 3828])

    def test_the_head_scan_has_its_triangles(self):
        head = simple.NrrdReader(FileName=real_volume(self, "headsq/quarter.nhdr"))
        head.UpdatePipeline()
        contour = simple.HalvixContour(Input=head, Backend=BACKEND, Isosurfaces=[500.5])
        self.assertEqual(size_of(contour)[1], 57686)

    def test_unstructured_pieces_give_each_triangle_once(self):
        mesh = simple.AppendDatasets(Input=[wavelet()])
        settings = {"ContourBy": "RTData", "Isosurfaces": [157.3]}
        expected = size_of(simple.Contour(Input=mesh, **settings))[1]
        for source in (mesh, simple.GroupDatasets(Input=[mesh])):
            contour = simple.HalvixContour(Input=source, **settings)
            self.assertEqual(np.sum([*map(owned_cells_of, blocks_of(contour))]), expected)

    def test_filters_that_ask_for_ghost_cells_see_no_seams(self):
        for source in (wavelet(), simple.AppendDatasets(Input=[wavelet()])):
            contour = simple.HalvixContour(
                Input=source, Backend=BACKEND, ContourBy="RTData", Isosurfaces=[200.3]
            )
            self.assertEqual(size_of(contour)[1], 3124)
            if PARAVIEW >= (6, 0):
                # Its Feature Edges does not ask for them itself.
                contour = simple.ProgrammableFilter(
                    contour, RequestUpdateExtentScript=ASK_FOR_GHOSTS, Script=PASS_ON
                )
            borders = simple.FeatureEdges(Input=contour, FeatureEdges=0, NonManifoldEdges=0)
            self.assertEqual(size_of(borders)[1], 0)
            smoothed = simple.Smooth(Input=contour, NumberofIterations=200)
            self.assertAlmostEqual(area_of(smoothed), 814, delta=1)
            self.assertAlmostEqual(area_of(contour), 1075.62, delta=0.01)


run(ContourOnRanks)
