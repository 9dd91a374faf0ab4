# SPDX-License-Identifier: BSD-3-Clause
"""Outliers, Point Normals and Denoise on real files and known surfaces, alone or on ranks."""

import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
import scanning
from paraview import simple
from scanning import lengths, rms
from scipy.spatial import cKDTree
from support import (
    BACKEND,
    fetched,
    fetched_triangles,
    listen_to,
    particles,
    real_data,
    run,
    run_example,
    size_of,
)
from vtkmodules.numpy_interface import dataset_adapter
from vtkmodules.vtkCommonDataModel import vtkStructuredGrid
from vtkmodules.vtkIOXML import vtkXMLStructuredGridWriter


class Scans(unittest.TestCase):
    def setUp(self):
        simple.ResetSession()
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.random = np.random.default_rng(1)
        self.heard = []

    def tearDown(self):
        self.assertEqual([message for said in self.heard for message in said], [])

    def opened(self, name):
        return simple.OpenDataFile(real_data(self, "points", name))

    def made(self, kind, source, **settings):
        proxy = getattr(simple, f"Halvix{kind}")(source, Backend=BACKEND, **settings)
        self.heard.append(listen_to(proxy))
        return proxy

    def source_of(self, points):
        path = self.folder / f"{len(list(self.folder.iterdir()))}.npy"
        np.save(path, points)
        return particles(f"np.load({str(path)!r})")

    def noisy(self, points, noise):
        return self.source_of(points + self.random.normal(0, noise, points.shape))

    def test_the_outliers_of_real_scans(self):
        for name, count in (("autzen_trim.vtp", 3849), ("room_scan1.vtp", 4840)):
            scan = self.opened(name)
            outliers = self.made("Outliers", scan)
            self.assertEqual(size_of(outliers)[0], size_of(scan)[0] - count)
            self.assertEqual(outliers.FieldData["OutlierCount"].GetRange()[0], count)
            (kept,) = fetched(outliers)
            outliers.Remove = 0
            points, flags, means = fetched(outliers, "Outlier", "MeanDistance")
            np.testing.assert_array_equal(points[flags == 0], kept)
            expected = cKDTree(points).query(points, 21)[0][:, 1:].mean(axis=1)
            np.testing.assert_allclose(means, expected, rtol=2e-6)

    def test_the_seams_of_an_organised_scan_count_once(self):
        path, grid = str(self.folder / "scan.vts"), vtkStructuredGrid()
        points = np.indices((1, 60, 80))[::-1].reshape(3, -1).T + self.random.normal(
            0, 0.3, (4800, 3)
        )
        grid.SetDimensions(80, 60, 1)
        dataset_adapter.WrapDataObject(grid).Points = points
        writer = vtkXMLStructuredGridWriter()
        writer.SetInputData(grid)
        writer.SetFileName(path)
        writer.SetDataModeToBinary()
        writer.Write()
        outliers = self.made("Outliers", simple.OpenDataFile(path))
        outliers.UpdatePipeline()
        means = cKDTree(points).query(points, 21)[0][:, 1:].mean(axis=1)
        expected = (means > means.mean() + 2 * means.std(ddof=1)).sum()
        self.assertEqual(outliers.FieldData["OutlierCount"].GetRange()[0], expected)

    def test_the_normals_of_a_meshs_vertices(self):
        vertices, faces = scanning.mesh_in(real_data(self, "points", "spot.obj"))
        expected = np.zeros_like(vertices)
        np.add.at(expected, faces, scanning.area_normals(vertices[faces])[:, None])
        points, normals = fetched(self.made("PointNormals", self.source_of(vertices)), "Normals")
        expected = expected[cKDTree(vertices).query(points)[1]]
        cosines = (normals * expected).sum(axis=1) / lengths(expected)
        self.assertGreater(cosines.min(), 0)
        self.assertAlmostEqual(
            np.degrees(np.arccos(np.minimum(cosines, 1))).mean(), 1.66, delta=0.1
        )

    def test_the_normals_of_closed_surfaces_point_outwards(self):
        ways = self.random.normal(size=(4000, 3))
        spheres = 13 * ways / lengths(ways)[:, None] + np.outer(np.arange(4000) % 2, [40, 0, 0])
        torus, _ = scanning.on_torus(self.random, 8000)
        slab, _ = scanning.on_box(self.random, (60, 60, 5))
        middle = lengths(torus[:, :2]).max() * 3 / 4
        for points, core_of in (
            (spheres, lambda at: np.outer(at[:, 0] > 20, [40, 0, 0])),
            (torus, lambda at: at * [1, 1, 0] * middle / lengths(at[:, :2])[:, None]),
            (slab, lambda at: np.clip(at, [-27.5, -27.5, 0], [27.5, 27.5, 0])),
        ):
            at, normals = fetched(self.made("PointNormals", self.noisy(points, 0.15)), "Normals")
            self.assertGreater(((at - core_of(at)) * normals).sum(axis=1).min(), 0)

    def test_the_normals_of_real_scans_face_the_sky_and_the_scanner(self):
        _, normals, curvatures = fetched(
            self.made("PointNormals", self.opened("autzen_trim.vtp")), "Normals", "Curvature"
        )
        is_level = (curvatures < 0.005) & (abs(normals[:, 2]) > 0.9)
        self.assertGreater((normals[is_level, 2] > 0).mean(), 0.99)
        facing = self.made("PointNormals", self.opened("room_scan1.vtp"), Orientation="Viewpoint")
        facing.Viewpoint = [0.1, 0, 0.2]
        points, normals = fetched(facing, "Normals")
        self.assertLess(((points - [0.1, 0, 0.2]) * normals).sum(axis=1).max(), 1e-6)

    def check_errors(self, points, distances, limits):
        for noise, limit in limits.items():
            denoised = self.made("Denoise", self.noisy(points, noise))
            self.assertLess(rms(distances(*fetched(denoised))), limit)
            estimate = denoised.FieldData["Noise"].GetRange()[0]
            self.assertAlmostEqual(estimate, noise, delta=0.08 * noise)

    def test_denoising_a_smooth_shape(self):
        shape = scanning.on_mesh(self.random, real_data(self, "points", "spot.obj"))
        self.check_errors(*shape, {0: 0.006, 0.25: 0.070, 0.5: 0.111, 1: 0.215})

    def test_denoising_a_cube(self):
        self.check_errors(
            *scanning.on_box(self.random), {0: 0.004, 0.1: 0.048, 0.5: 0.119, 1: 0.227}
        )

    def test_denoising_real_scans_does_no_harm_and_ends(self):
        for name, far in (("room_scan1.vtp", 0.05), ("autzen_trim.vtp", 1)):
            first = self.made("Denoise", self.opened(name), GenerateDisplacement=1)
            moves = lengths(fetched(first, "Displacement")[1])
            self.assertLess((moves > far).mean(), 0.01)
            self.assertGreater((moves > 0).mean(), 0.7)
            again = fetched(self.made("Denoise", first))[0] - fetched(first)[0]
            self.assertLess(rms(lengths(again)), rms(moves) / 3)

    def test_denoising_keeps_thin_parts(self):
        plate, _ = scanning.on_box(self.random, (60, 60, 3))
        angles, radius = self.random.uniform(0, 2 * np.pi, 4000), 4 / np.pi
        pipe = np.c_[radius * np.cos(angles), radius * np.sin(angles), np.arange(4000) / 8]
        for noise in (0, 0.1, 0.2):
            (points,) = fetched(self.made("Denoise", self.noisy(plate, noise)))
            heights = abs(points[abs(points[:, :2]).max(axis=1) < 27, 2])
            self.assertAlmostEqual(2 * heights.mean(), 3, delta=0.1)
            self.assertLessEqual(heights.std(), 0.6 * noise + 1e-9)
            (points,) = fetched(self.made("Denoise", self.noisy(pipe, noise)))
            self.assertAlmostEqual(lengths(points[:, :2]).mean(), radius, delta=0.06 * radius)

    def test_pins_and_a_limit_hold(self):
        scan = self.noisy(scanning.on_torus(self.random, 5000)[0], 0.5)
        pins = simple.Calculator(scan, ResultArrayName="pin", Function="if(coordsX > 0, 1, 0)")
        denoised = self.made("Denoise", pins, MaximumDisplacement=0.4, GenerateDisplacement=1)
        denoised.Pinned = ["POINTS", "pin"]
        _, pin, moves = fetched(denoised, "pin", "Displacement")
        np.testing.assert_array_equal(lengths(moves) == 0, pin == 1)
        self.assertAlmostEqual(lengths(moves).max(), 0.4)

    def test_the_example_of_a_closed_surface(self):
        path = real_data(self, "points", "spot.obj")
        points, distances = scanning.on_mesh(self.random, path, 60_000)
        strays = self.random.uniform(points.min(axis=0) - 30, points.max(axis=0) + 30, (1200, 3))
        scan = self.noisy(np.r_[points, strays], 0.25)
        with (
            mock.patch.object(simple, "OpenDataFile", return_value=scan),
            mock.patch.object(simple, "SaveData"),
        ):
            made = run_example("scan_to_surface", "scan", "surface")
        corners = fetched_triangles(made["surface"]).reshape(-1, 3, 3).astype(float)
        vertices, faces = scanning.mesh_in(path)
        area = lengths(scanning.area_normals(vertices[faces])).sum()
        volume = np.linalg.det(vertices[faces]).sum() * (60_000 / area) ** 1.5
        self.assertAlmostEqual(abs(np.linalg.det(corners).sum()) / volume, 1, delta=0.002)
        self.assertLess(lengths(scanning.area_normals(corners).sum(axis=0)), 1e-2)
        self.assertLess(distances(corners[::20, 0]).max(), 1.5)


run(Scans)
