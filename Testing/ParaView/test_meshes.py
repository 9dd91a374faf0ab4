# SPDX-License-Identifier: BSD-3-Clause
"""The contour and the gradient of real meshes, through ParaView's readers, alone or on ranks."""

import tempfile
import unittest
from pathlib import Path

import foam_case
import numpy as np
from paraview import simple
from support import (
    BACKEND,
    RANKS,
    assert_same_picture,
    blocks_of,
    fetched,
    listen_to,
    real_volume,
    report_of,
    run,
    run_example,
    size_of,
)
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkCommonDataModel import (
    VTK_CONVEX_POINT_SET,
    VTK_HEXAHEDRON,
    VTK_POLYHEDRON,
    vtkUnstructuredGrid,
)

ROOT = Path(__file__).resolve().parents[2]


def corners_of(surface, time=None):
    """The position and the normal of each corner of each triangle of all ranks, but for ghosts."""
    surface.UpdatePipeline(time)
    found = []
    for block in blocks_of(surface):
        normals = block.GetPointData().GetNormals()
        rows = np.hstack([*map(vtk_to_numpy, (block.GetPoints().GetData(), normals))])
        faces = vtk_to_numpy(block.GetPolys().GetConnectivityArray()).reshape(-1, 3)
        ghosts = block.GetCellGhostArray()
        found.append(rows[faces if ghosts is None else faces[vtk_to_numpy(ghosts) == 0]])
    return np.concatenate(found).astype(float)


def area_of(corners):
    a, b, c = corners[..., :3].transpose(1, 0, 2)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def is_closed(corners):
    """Whether each edge has one reverse with the very same positions and normals."""
    edges = np.concatenate([corners, np.roll(corners, 1, axis=1)], axis=2).reshape(-1, 12)
    return np.unique(edges, axis=0).tolist() == sorted(np.roll(edges, 6, axis=1).tolist())


class Meshes(unittest.TestCase):
    def setUp(self):
        simple.ResetSession()

    def reactor(self):
        reader = simple.OpenDataFile(real_volume(self, "disk_out_ref.ex2"))
        reader.UpdatePipeline()
        return reader

    def assert_surface(self, source, name, level, triangles, area):
        surface = simple.HalvixContour(
            source, ContourBy=["POINTS", name], Isosurfaces=[level], Backend=BACKEND
        )
        said, corners = listen_to(surface), corners_of(surface)
        self.assertEqual((len(corners), round(area_of(corners), 3), said), (triangles, area, []))
        self.assertTrue(report_of(surface).startswith(BACKEND))
        return surface

    def test_the_temperature_of_a_reactor(self):
        surface = self.assert_surface(self.reactor(), "Temp", 500, 1820, 210.435)
        surface.Isosurfaces = [600]
        self.assertIn("input kept", report_of(surface))

    def test_the_vortices_of_a_reactor(self):
        reactor, settings = self.reactor(), {"ScalarArray": ["POINTS", "V"]}
        settings |= {f"Compute{kind}": 1 for kind in ("Divergence", "Vorticity", "QCriterion")}
        rates = simple.HalvixGradient(reactor, Backend=BACKEND, **settings)
        names = ("Gradient", "Divergence", "Vorticity", "Q Criterion")
        found = fetched(rates, *names)
        self.assert_surface(rates, "Q Criterion", 1, 4068, 585.973)
        if RANKS == 1:
            expected = fetched(simple.Gradient(reactor, **settings), *names)
            for ours, theirs in zip(found, expected, strict=True):
                np.testing.assert_allclose(ours, theirs, atol=1e-5 * np.abs(theirs).max())

    @unittest.skipIf(RANKS > 1, "It runs in one process.")
    def test_the_slivers_of_a_clip_do_not_spoil_the_range(self):
        clip = simple.Clip(self.reactor())
        clip.ClipType.Origin, clip.ClipType.Normal = [0, 0, 0], [1, 0.3, 0.2]
        cells = simple.PointDatatoCellData(clip)
        rates = simple.HalvixGradient(cells, ScalarArray=["CELLS", "V"], Backend=BACKEND)
        rates.UpdatePipeline()
        # ParaView's Gradient reaches 900, and prints an error for each sliver.
        self.assertLess(rates.CellData["Gradient"].GetRange(-1)[1], 9000)

    @unittest.skipIf(RANKS > 1, "It runs in one process.")
    def test_the_example_draws_the_vortices(self):
        with tempfile.TemporaryDirectory() as folder:
            picture = str(Path(folder, "vortices.png"))
            mesh = real_volume(self, "disk_out_ref.ex2")
            found = run_example("vortices", mesh, "V", 1, picture)
            assert_same_picture(self, picture, str(ROOT / "docs/pictures/vortices.png"))
        self.assertEqual(size_of(found["vortices"])[1], 4068)

    def foam_reader(self, file, kind):
        reader = simple.OpenFOAMReader(FileName=file, CaseType=kind, MeshRegions=["internalMesh"])
        reader.Createcelltopointfiltereddata = 0
        if "Decomposepolyhedra" in reader.ListProperties():
            reader.Decomposepolyhedra = 0
        reader.UpdatePipeline(foam_case.TIMES[0])
        return reader

    def test_a_time_series_of_polyhedra(self):
        file = foam_case.write_case(self.enterContext(tempfile.TemporaryDirectory()), RANKS)
        series = []
        # One rank reads the whole of the first, and each reads its part of the second.
        for kind in ("Reconstructed Case", "Decomposed Case"):
            reader = self.foam_reader(file, kind)
            meshes = [*blocks_of(reader)]
            self.assertEqual(len(meshes), RANKS if series else 1)
            types = {meshes[0].GetCellType(cell) for cell in range(meshes[0].GetNumberOfCells())}
            self.assertEqual(types, {VTK_HEXAHEDRON, VTK_POLYHEDRON})
            rates = simple.HalvixGradient(
                reader, ScalarArray=["CELLS", "U"], ComputeQCriterion=1, Backend=BACKEND
            )
            rates.UpdatePipeline(foam_case.TIMES[0])
            surfaces = [
                simple.HalvixContour(
                    source, ContourBy=["CELLS", name], Isosurfaces=[level], Backend=BACKEND
                )
                for source, name, level in ((reader, "p", -3.5), (rates, "Q Criterion", 0.1))
            ]
            said = [listen_to(one) for one in (rates, *surfaces)]
            series.append([])
            for time in foam_case.TIMES:
                simple.GetAnimationScene().TimeKeeper.Time = time
                ball, vortex = (corners_of(surface, time) for surface in surfaces)
                for corners in (ball, vortex):
                    self.assertTrue(is_closed(corners))
                    middle = (corners.max(axis=(0, 1)) + corners.min(axis=(0, 1)))[:3] / 2
                    np.testing.assert_allclose(middle, foam_case.center_at(time), atol=0.3)
                self.assertAlmostEqual(area_of(ball) / (4 * np.pi * 3.5**2), 1, delta=0.1)
                series[-1].append([len(ball), area_of(ball), len(vortex), area_of(vortex)])
            self.assertEqual(said, [[], [], []])
        whole, parts = np.array(series)
        np.testing.assert_array_equal(parts[:, ::2], whole[:, ::2])
        # The reader starts a cell at another corner in a part, which turns some diagonals.
        np.testing.assert_allclose(parts, whole, rtol=5e-3)

    @unittest.skipIf(RANKS > 1, "It runs in one process.")
    def test_one_process_that_reads_a_decomposed_case_is_told_to_join_it(self):
        file = foam_case.write_case(self.enterContext(tempfile.TemporaryDirectory()), 3)
        reader = self.foam_reader(file, "Decomposed Case")
        surface = simple.HalvixContour(
            reader, ContourBy=["CELLS", "p"], Isosurfaces=[-3.3], Backend=BACKEND
        )
        said = listen_to(surface)
        self.assertFalse(is_closed(corners_of(surface, 2)))
        self.assertIn("put Clean to Grid before", said.pop())
        surface.Input = simple.CleantoGrid(reader)
        self.assertTrue(is_closed(corners_of(surface, 2)))
        self.assertEqual(said, [])

    def test_polyhedra_with_split_sides_give_each_edge_two_triangles(self):
        file = foam_case.write_case(self.enterContext(tempfile.TemporaryDirectory()), 1)
        reader = self.foam_reader(file, "Reconstructed Case")
        reader.Createcelltopointfiltereddata = 1
        surface = simple.HalvixContour(
            reader, ContourBy=["POINTS", "p"], Isosurfaces=[-3.3], AvoidSamples=1, Backend=BACKEND
        )
        for time in foam_case.TIMES:
            self.assertTrue(is_closed(corners_of(surface, time)))

    @unittest.skipIf(RANKS > 1, "It runs in one process.")
    def test_convex_point_sets_give_the_plane_and_the_slope_of_a_linear_field(self):
        box = simple.AppendDatasets(Input=simple.Wavelet(WholeExtent=[0, 4] * 3))
        voxels = next(blocks_of(box))
        mesh, source = vtkUnstructuredGrid(), simple.TrivialProducer()
        mesh.SetPoints(voxels.GetPoints())
        corner = voxels.GetCell(0)
        faces = [[corner.GetFace(face).GetPointId(at) for at in (0, 1, 3, 2)] for face in range(6)]
        stream = vtkIdList()
        for value in [6, *np.insert(faces, 0, 4, axis=1).ravel().tolist()]:
            stream.InsertNextId(value)
        mesh.InsertNextCell(VTK_POLYHEDRON, stream)
        for cell in range(1, voxels.GetNumberOfCells()):
            mesh.InsertNextCell(VTK_CONVEX_POINT_SET, voxels.GetCell(cell).GetPointIds())
        slope = np.array([0.3, -0.4, 1.2])
        height = numpy_to_vtk(vtk_to_numpy(mesh.GetPoints().GetData()) @ slope, deep=True)
        height.SetName("height")
        mesh.GetPointData().SetScalars(height)
        source.GetClientSideObject().SetOutput(mesh)
        source.UpdatePipeline()

        plane = simple.HalvixContour(source, Isosurfaces=[2.25])
        said = listen_to(plane)
        self.assertAlmostEqual(area_of(corners_of(plane)), 16 * 1.3 / 1.2, 4)
        self.assertEqual(said, [])
        gradient = next(blocks_of(simple.HalvixGradient(source))).GetPointData()
        self.assertLess(np.abs(vtk_to_numpy(gradient.GetArray("Gradient")) - slope).max(), 1e-3)


run(Meshes)
