# SPDX-License-Identifier: BSD-3-Clause
"""The particle filters under pvbatch, on any number of ranks. The oracles are NumPy's."""

import unittest

import numpy as np
from paraview import simple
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


def lattice():
    return particles("np.mgrid[0:20, 0:20, 0:20].reshape(3, -1).T")


def spline(distance, radius):
    q = np.minimum(distance / radius, 1)
    return np.where(q < 0.5, 1 - 6 * q**2 + 6 * q**3, 2 * (1 - q) ** 3) * 8 / np.pi / radius**3


def distances(places, points):
    return np.linalg.norm(places[:, None] - points[None], axis=2)


class Particles(unittest.TestCase):
    def test_the_defaults_are_those_of_the_manual(self):
        ghosts = simple.HalvixParticleGhosts(Input=lattice(), Backend=BACKEND)
        self.assertAlmostEqual(ghosts.GhostWidth, 0.19)
        self.assertEqual(list(ghosts.Box), [0, 19] * 3)
        self.assertEqual((ghosts.Decomposition, ghosts.OutsideParticles), ("Balanced", "Keep"))
        self.assertEqual(list(ghosts.GhostArrays), [])
        self.assertTrue(report_of(ghosts).startswith(BACKEND))
        grid = simple.HalvixParticlesToGrid(Input=ghosts, Backend=BACKEND)
        self.assertEqual(grid.Mass[1], "None")
        grid.UpdatePipeline()
        self.assertEqual(grid.GetDataInformation().GetExtent(), (0, 99) * 3)
        self.assertAlmostEqual(grid.FieldData["Radius"].GetRange()[0], 1.9)

    def test_sph_interpolation_has_no_seams(self):
        ghosts = simple.HalvixParticleGhosts(Input=lattice(), GhostWidth=3, Backend=BACKEND)
        ghosts.UpdatePipeline()
        sph = simple.SPHDatasetInterpolator(Input=ghosts, Source=ghosts)
        sph.Kernel.SpatialStep = 1
        points, values, flags = fetched(sph, "value", "vtkGhostType")
        _, own_flags = fetched(ghosts, "vtkGhostType")
        self.assertEqual(len(flags), len(own_flags))
        points, values = points[own_flags == 0], values[own_flags == 0]
        self.assertEqual(len(points), 8000)
        q = distances(points[::7], points)
        terms = [weight * np.maximum(end - q, 0) ** 5 for weight, end in ((1, 3), (-6, 2), (15, 1))]
        np.testing.assert_allclose(values[::7], np.sum(terms, axis=(0, 2)) / 120 / np.pi, atol=1e-5)
        self.assertAlmostEqual(values.max(), 1, places=3)

    def test_periodic_neighbours_equal_a_minimum_image_count(self):
        reader = simple.OpenDataFile(real_data(self, "points", "lj_lastframe.vtp"))
        ghosts = simple.HalvixParticleGhosts(Input=reader, GhostWidth=2.5, Backend=BACKEND)
        ghosts.UseBox, ghosts.Box, ghosts.Periodic = 1, [-10, 10] * 3, [1, 1, 1]
        ghosts.BlocksPerProcess = 3
        points, flags = fetched(ghosts, "vtkGhostType")
        owned = points[flags == 0]
        self.assertEqual(len(owned), size_of(reader)[0])
        starts = np.flatnonzero(np.diff(flags.astype(int)) < 0) + 1
        self.assertEqual(len(starts) + 1, 3 * RANKS)
        counts = [
            (distances(block[is_ghost == 0], block) < 2.5).sum(axis=1)
            for block, is_ghost in zip(
                np.split(points, starts), np.split(flags, starts), strict=True
            )
        ]
        apart = (owned[:, None] - owned[None] + 10) % 20 - 10
        expected = (np.linalg.norm(apart, axis=2) < 2.5).sum(axis=1)
        np.testing.assert_array_equal(np.concatenate(counts), expected)

    def test_the_dam_break_has_the_brute_force_sums(self):
        reader = simple.OpenDataFile(real_data(self, "points", "double_dam_break.vtk"))
        points, velocities = fetched(reader, "velocity")
        grid = simple.HalvixParticlesToGrid(Input=reader, Dimensions=[15, 14, 13], Backend=BACKEND)
        grid.Radius = 0.2
        said = listen_to(grid)
        # An image's origin and spacing are rounded on their way between ranks.
        placed = simple.Calculator(Input=grid, Function="coords")
        _, places, density, velocity = fetched(placed, "Result", "Density", "velocity")
        self.assertEqual(len(np.unique(places.round(6), axis=0)), 15 * 14 * 13)
        weights = spline(distances(places, points), 0.2)
        np.testing.assert_allclose(density, weights.sum(axis=1), rtol=1e-5, atol=1e-2)
        np.testing.assert_allclose(velocity * density[:, None], weights @ velocities, atol=0.1)
        self.assertIn("107% of the mass", said[0])

    def test_a_computed_array_is_summed_into_the_owners(self):
        ghosts = simple.HalvixParticleGhosts(Input=lattice(), GhostWidth=1, Backend=BACKEND)
        ghosts.UseBox, ghosts.Box, ghosts.Periodic = 1, [-0.5, 19.5] * 3, [1, 1, 1]
        ghosts.BlocksPerProcess = 2
        doubled = simple.Calculator(Input=ghosts, Function="2 * value")
        summed = simple.HalvixGhostExchange(Input=doubled, Operation="Sum", Backend=BACKEND)
        summed.AllArrays, summed.Arrays, summed.RemoveGhosts = 0, ["Result"], 1
        points, result, value = fetched(summed, "Result", "value")
        self.assertEqual((len(points), value.sum()), (8000, 8000))
        self.assertEqual(result.sum(), 2 * size_of(ghosts)[0])

    def test_flat_particles_give_a_flat_grid_at_every_update(self):
        sheet = simple.Plane(XResolution=19, YResolution=19)
        grid = simple.HalvixParticlesToGrid(Input=sheet, Dimensions=[30] * 3, Backend=BACKEND)
        for height in (0, 5):
            sheet.Origin, sheet.Point1, sheet.Point2 = [[*at, height] for at in np.eye(3)[:, 1:]]
            places, _ = fetched(simple.Calculator(Input=grid, Function="Density"), "Result")
            self.assertEqual(grid.GetDataInformation().GetExtent(), (0, 29, 0, 29, 0, 0))
            self.assertEqual(set(places[:, 2]), {height})

    def test_given_settings_stand_and_the_width_needs_no_earlier_update(self):
        self.assertAlmostEqual(simple.HalvixParticleGhosts(Input=simple.Wavelet()).GhostWidth, 0.2)
        self.assertEqual(
            simple.HalvixParticleGhosts(Input=particles("np.ones((0, 3))")).GhostWidth, 0
        )
        ghosts = simple.HalvixParticleGhosts(Input=lattice(), GhostWidth=0, Box=[0, 1] * 3)
        self.assertEqual((ghosts.GhostWidth, list(ghosts.Box)), (0, [0, 1] * 3))


run(Particles)
