# SPDX-License-Identifier: BSD-3-Clause
"""The filters on surfaces, alone or on ranks, on ParaView's sources and readers."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from paraview import simple
from support import (
    BACKEND,
    RANKS,
    assert_same_picture,
    blocks_of,
    fetched_table,
    listen_to,
    real_data,
    real_volume,
    run,
    run_example,
    size_of,
)
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData
from vtkmodules.vtkFiltersCore import vtkImplicitPolyDataDistance, vtkQuadricDecimation
from vtkmodules.vtkIOGeometry import vtkSTLReader
from vtkmodules.vtkIOImage import vtkVolume16Reader

ON = {"Backend": BACKEND}
ROOT = Path(__file__).resolve().parents[2]


def table_of(parts):
    return fetched_table(parts, "PartId", "Area", "Volume", "Closed", "Center")


def corners_of(source):
    """The positions of the corners of all ranks' triangles, without ghosts."""
    found = []
    for block in blocks_of(source):
        faces = vtk_to_numpy(block.GetPolys().GetConnectivityArray()).reshape(-1, 3)
        ghosts = block.GetCellData().GetArray("vtkGhostType")
        faces = faces if ghosts is None else faces[vtk_to_numpy(ghosts) == 0]
        found.append(vtk_to_numpy(block.GetPoints().GetData())[faces])
    return np.concatenate(found)


def uses_of_edges(corners):
    faces = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)[1].reshape(-1, 3)
    edges = np.sort(np.concatenate([faces[:, :2], faces[:, 1:], faces[:, ::2]]))
    return set(np.unique(edges, axis=0, return_counts=True)[1].tolist())


def merged(corners):
    places, faces = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)
    points, cells, surface = vtkPoints(), vtkCellArray(), vtkPolyData()
    points.SetData(numpy_to_vtk(places, deep=True))
    cells.SetData(3, numpy_to_vtkIdTypeArray(faces.ravel(), deep=True))
    surface.SetPoints(points)
    surface.SetPolys(cells)
    return surface


def rms_distance(surface, other):
    """From the points of one to the other."""
    measure = vtkImplicitPolyDataDistance()
    measure.SetInput(other)
    places = vtk_to_numpy(surface.GetPoints().GetData()).tolist()
    return np.sqrt(np.mean([measure.EvaluateFunction(place) ** 2 for place in places]))


class Surfaces(unittest.TestCase):
    def setUp(self):
        simple.ResetSession()

    def head(self, **settings):
        scan = simple.OpenDataFile(real_volume(self, "headsq/quarter.nhdr"))
        scan.UpdatePipeline()
        return simple.HalvixContour(scan, Isosurfaces=[1150], CloseBorders=1, **settings, **ON)

    def smoothed(self, head):
        smoothed = simple.HalvixSmoothSurface(head, **ON)
        said = listen_to(smoothed)
        smoothed.UpdatePipeline()
        self.assertRegex("".join(said), "4[0-9] of 80 parts collapsed")
        return smoothed

    def test_a_decimated_head_is_about_as_close_as_vtks(self):
        head = self.head(AvoidSamples=1)
        given, found = corners_of(head), corners_of(simple.HalvixDecimate(head, **ON))
        self.assertAlmostEqual(len(found) / len(given), 0.1, delta=0.001)
        self.assertEqual(uses_of_edges(found), {2})
        peer = vtkQuadricDecimation()
        peer.SetInputData(merged(given))
        peer.SetTargetReduction(0.9)
        peer.Update()
        errors = [rms_distance(made, merged(given)) for made in (merged(found), peer.GetOutput())]
        self.assertLess(errors[0], 1.5 * errors[1])

    def test_a_sphere_is_closed_although_its_seam_differs_by_rounding(self):
        sphere = simple.Sphere(ThetaResolution=60, PhiResolution=60)
        self.assertEqual(table_of(simple.HalvixSurfaceParts(sphere, **ON))["Closed"].tolist(), [1])

    @unittest.skipIf(RANKS > 1, "Append Geometry fails on ranks without a piece.")
    def test_doubled_faces_are_named_and_the_advice_works(self):
        twice = simple.Clean(simple.AppendGeometry(Input=[simple.Cone(), simple.Cone()]))
        parts = simple.HalvixSurfaceParts(twice, **ON)
        said = listen_to(parts)
        self.assertTrue(np.isnan(table_of(parts)["Volume"]).all())
        self.assertIn("Clean Cells to Grid", said[0])
        parts.Input = simple.ExtractSurface(simple.CleanCellstoGrid(simple.CleantoGrid(twice)))
        self.assertAlmostEqual(table_of(parts)["Volume"][0], 3**0.5 / 8)

    def test_the_parts_of_a_head(self):
        for settings in ({}, {"GenerateGlobalIds": 1}):
            table = table_of(simple.HalvixSurfaceParts(self.head(**settings), **ON))
            self.assertEqual(table["PartId"].tolist(), list(range(80)))
            self.assertTrue(table["Closed"].all())
            self.assertEqual((table["Volume"] < 0).sum(), 16)
            self.assertAlmostEqual(table["Volume"][0], 569464.3, delta=0.1)
            self.assertAlmostEqual(table["Volume"].sum(), 573001.7, delta=0.1)

    def test_a_head_is_smoothed_as_in_one_piece(self):
        smoothed = corners_of(self.smoothed(self.head()))
        # On ranks, the reader of NRRD files waits for all of them.
        reader = vtkVolume16Reader()
        reader.SetFilePrefix(real_volume(self, "headsq/quarter.1")[:-2])
        reader.SetDataDimensions(64, 64)
        reader.SetImageRange(1, 93)
        reader.SetDataSpacing(3.2, 3.2, 1.5)
        reader.SetDataByteOrderToLittleEndian()
        reader.Update()
        whole = simple.TrivialProducer()
        whole.GetClientSideObject().SetOutput(reader.GetOutput())
        whole.UpdatePipeline()
        surface = simple.HalvixContour(whole, Isosurfaces=[1150], CloseBorders=1, **ON)
        expected = corners_of(self.smoothed(surface))
        # Sorting each coordinate alone is not upset by rounding.
        np.testing.assert_allclose(
            *(np.sort(corners.reshape(-1, 3), axis=0) for corners in (smoothed, expected)),
            atol=1e-4,
        )

    def test_a_file_whose_faces_share_no_points_is_one_solid(self):
        cow = simple.OpenDataFile(real_data(self, "points", "spot.obj"))
        table = table_of(simple.HalvixSurfaceParts(cow, **ON))
        self.assertEqual(table["Closed"].tolist(), [1])
        finished = simple.HalvixDecimate(simple.HalvixSmoothSurface(cow, **ON), **ON)
        corners = corners_of(finished)
        self.assertEqual((len(corners), uses_of_edges(corners)), (2306, {2}))
        volume = table_of(simple.HalvixSurfaceParts(finished, **ON))["Volume"][0]
        self.assertAlmostEqual(volume / table["Volume"][0], 1, delta=0.005)

    def test_a_box_is_closed_although_its_faces_have_their_own_points(self):
        parts = simple.HalvixSurfaceParts(simple.Box(XLength=2, YLength=3, Center=[1, 2, 3]), **ON)
        table = table_of(parts)
        self.assertEqual(
            [table[name].tolist() for name in table], [[0], [22], [6], [1], [[1, 2, 3]]]
        )
        parts.StitchBorders = 0
        self.assertEqual(table_of(parts)["Area"].tolist(), [6, 6, 3, 3, 2, 2])

    def test_a_chain_keeps_its_seams_closed_and_its_arrays(self):
        image = simple.Calculator(simple.Wavelet(), ResultArrayName="x", Function="coordsX")
        image.UpdatePipeline()
        contour = {"ContourBy": ["POINTS", "RTData"], "Isosurfaces": [150.3], "CloseBorders": 1}
        chain = [simple.HalvixContour(image, **contour, **ON)]
        chain.append(simple.HalvixSurfaceParts(chain[-1], KeepLargest=1, **ON))
        chain.append(simple.HalvixSmoothSurface(chain[-1], **ON))
        chain.append(simple.HalvixDecimate(chain[-1], TargetReduction=0.6, **ON))
        said = [listen_to(link) for link in chain]
        corners = corners_of(chain[-1])
        self.assertEqual(uses_of_edges(corners), {2})
        self.assertAlmostEqual(len(corners) / size_of(chain[1])[1], 0.4, delta=0.004)
        self.assertEqual(said, [[]] * 4)
        for block in blocks_of(chain[-1]):
            arrays, points = block.GetPointData(), vtk_to_numpy(block.GetPoints().GetData())
            self.assertLess(np.abs(vtk_to_numpy(arrays.GetArray("x")) - points[:, 0]).max(), 1.5)
            lengths = np.linalg.norm(vtk_to_numpy(arrays.GetNormals()), axis=1)
            np.testing.assert_allclose(lengths, 1, atol=1e-6)
            self.assertEqual(block.GetCellData().GetArray("PartId").GetRange(), (0, 0))

    def test_blocks_are_one_surface(self):
        halves = [simple.Sphere(StartTheta=start, EndTheta=start + 180) for start in (0, 180)]
        rounded = [
            simple.Calculator(
                half,
                CoordinateResults=1,
                Function="+".join(f"{a}Hat * round(99 * coords{b})" for a, b in ("iX", "jY", "kZ")),
            )
            for half in halves
        ]
        parts = simple.HalvixSurfaceParts(simple.GroupDatasets(Input=rounded), **ON)
        self.assertEqual(table_of(parts)["Closed"].tolist(), [1])

    def test_the_example_makes_a_watertight_file(self):
        if RANKS > 1:
            self.skipTest("It runs in one process.")
        with tempfile.TemporaryDirectory() as folder:
            stl, picture = (str(Path(folder, name)) for name in ("skull.stl", "skull.png"))
            found = run_example(
                "scan_to_stl", real_volume(self, "headsq/quarter.nhdr"), "1150", stl, picture
            )
            assert_same_picture(self, picture, str(ROOT / "docs/pictures/scan_to_stl.png"))
            reader = vtkSTLReader()
            reader.SetFileName(stl)
            reader.Update()
        surface = reader.GetOutput()
        faces = vtk_to_numpy(surface.GetPolys().GetConnectivityArray()).reshape(-1, 3)
        corners = vtk_to_numpy(surface.GetPoints().GetData())[faces].astype(float)
        self.assertEqual(uses_of_edges(corners), {2})
        self.assertAlmostEqual(np.linalg.det(corners).sum() / 6, found["volume"], delta=0.1)
        # Bones that are one sample thick lose a little.
        self.assertAlmostEqual(found["volume"] / 569464, 1, delta=0.03)


run(Surfaces)
