# SPDX-License-Identifier: BSD-3-Clause
"""The point smoother under pvpython or pvbatch, on any number of ranks."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
import smoothing
from paraview import servermanager, simple
from support import (
    BACKEND,
    RANKS,
    fetched,
    listen_to,
    particles,
    real_data,
    report_of,
    run,
    size_of,
)
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkImplicitPolyDataDistance

NOISY_SHEET = "np.random.default_rng(1).random((3000, 3)) * [1, 1, 0.02]"


def smoother(source, **properties):
    return simple.HalvixPointSmoother(Input=source, Backend=BACKEND, **properties)


def dealt_round(points, folder):
    np.save(Path(folder, "points.npy"), points)
    return particles(f"np.load({str(Path(folder, 'points.npy'))!r})")


class Smoother(unittest.TestCase):
    def assert_is_reference(self, source, tolerance, warnings=0):
        expected = smoothing.smoothed(fetched(source)[0])
        smoothed = smoother(source, Partitions=1)
        said = listen_to(smoothed)
        (whole,) = fetched(smoothed)
        self.assertTrue(report_of(smoothed).startswith(BACKEND))
        np.testing.assert_allclose(whole, expected, rtol=0, atol=tolerance)
        for smoothed.Partitions in (2, 3, 7):
            np.testing.assert_array_equal(fetched(smoothed)[0], whole)
            self.assertIn(f"{smoothed.Partitions} partitions", report_of(smoothed))
        # Each split gives the same numbers.
        self.assertEqual(len(set(said)), warnings)
        simple.Delete(smoothed)

    def test_the_defaults_are_those_of_the_manual(self):
        # Its active scalars must not pin it.
        sphere = simple.Sphere(ThetaResolution=32, PhiResolution=32)
        smoothed = smoother(simple.Elevation(sphere, LowPoint=[0, 0, -1], HighPoint=[0, 0, 1]))
        names = "Iterations Lambda Mu Neighbors EllipseRatio Weights MaximumDisplacement"
        self.assertEqual(
            [smoothed.GetPropertyValue(name) for name in names.split()],
            [75, 0.63, -0.64, 40, 0.65, "Gaussian", 0],
        )
        self.assertEqual(smoothed.Pinned[1], "None")
        self.assertEqual(size_of(smoothed), size_of(smoothed.Input))
        self.assertEqual(sorted(smoothed.PointData.keys()), ["Elevation", "Normals"])

    def test_points_from_any_rank_get_the_references_result(self):
        self.assert_is_reference(particles(NOISY_SHEET), 1e-13)

    def test_an_indoor_scan_gets_the_references_result(self):
        reader = simple.OpenDataFile(real_data(self, "points", "room_scan1.vtp"))
        # Its far scan lines are thin parts, which move by up to 3 m.
        self.assert_is_reference(reader, 1e-5, warnings=1)

    def test_airborne_lidar_gets_the_references_result(self):
        reader = simple.OpenDataFile(real_data(self, "points", "autzen_trim.vtp"))
        self.assert_is_reference(reader, 1e-8)

    @unittest.skipIf(RANKS > 1, "The distances take a while, and ranks add nothing.")
    def test_samples_of_a_mesh_come_near_it(self):
        reader = simple.OpenDataFile(real_data(self, "points", "spot.obj"))
        mesh = servermanager.Fetch(simple.Triangulate(Input=reader))
        vertices = vtk_to_numpy(mesh.GetPoints().GetData()).astype(float)
        corners = vertices[vtk_to_numpy(mesh.GetPolys().GetConnectivityArray()).reshape(-1, 3)]
        sides = corners[:, 1:] - corners[:, :1]
        areas = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1)
        random = np.random.default_rng(1)
        chosen = corners[random.choice(len(areas), 50_000, p=areas / areas.sum())]
        samples = np.einsum("ij,ijk->ik", random.dirichlet([1] * 3, len(chosen)), chosen)
        radius = np.linalg.norm(samples - samples.mean(axis=0), axis=1).max()
        surface = vtkImplicitPolyDataDistance()
        surface.SetInput(mesh)
        for noise, expected in ((0.5, 0.12), (1, 0.18), (2, 0.51)):
            with tempfile.TemporaryDirectory() as folder:
                noisy = samples + random.normal(scale=noise / 100 * radius, size=samples.shape)
                (points,) = fetched(smoother(dealt_round(noisy, folder)))
            distances = [surface.EvaluateFunction(point) for point in points[::5]]
            error = 100 * np.sqrt(np.mean(np.square(distances))) / radius
            self.assertAlmostEqual(error / expected, 1, delta=0.15)

    def test_pins_limits_and_displacements_work_together(self):
        marked = simple.Calculator(Input=particles(NOISY_SHEET), Function="coordsX < 0.1")
        smoothed = smoother(marked, MaximumDisplacement=0.01, GenerateDisplacement=1)
        smoothed.Pinned = ["POINTS", "Result"]
        (starts,) = fetched(marked)
        ends, displacements = fetched(smoothed, "Displacement")
        np.testing.assert_array_equal(ends - starts, displacements)
        lengths = np.linalg.norm(displacements, axis=1)
        np.testing.assert_array_equal(lengths == 0, starts[:, 0] < 0.1)
        self.assertTrue(0.00999 < lengths.max() <= 0.01)

    def test_the_graph_has_as_many_edges_as_the_reference(self):
        source = particles(NOISY_SHEET)
        starts, _ = smoothing.edges_of(np.unique(fetched(source)[0], axis=0), 40, 0.65)
        self.assertEqual(size_of(smoother(source, GenerateGraph=1))[1], len(starts))


run(Smoother)
