# SPDX-License-Identifier: BSD-3-Clause
"""Halvix Neighbors, Halvix Clusters and fluid surfaces on real files, alone or on ranks.

The values are SciPy's, freud's and splashsurf's.
"""

import math
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
from paraview import simple
from support import (
    BACKEND,
    blocks_of,
    fetched,
    fetched_table,
    fetched_triangles,
    listen_to,
    particles,
    real_data,
    run,
    run_example,
    size_of,
)
from vtkmodules.util.numpy_support import vtk_to_numpy

LIQUID = {"UseBox": 1, "Box": [-10, 10] * 3, "Periodic": [1, 1, 1]}
COSMOS = {"UseBox": 1, "Box": [0, 100, 0, 100, 0, 0], "Periodic": [1, 1, 0]}


def samples_of(grid):
    """The density of each sample by its index, from all ranks."""
    found = {}
    for block in blocks_of(grid):
        first, last = np.reshape(block.GetExtent(), (3, 2))[::-1].T
        places = map(tuple, np.indices(last - first + 1).reshape(3, -1).T + first)
        values = vtk_to_numpy(block.GetPointData().GetArray("Density")).astype(float)
        found.update(zip(places, values, strict=True))
    return found


class ParticleAnalysis(unittest.TestCase):
    def setUp(self):
        simple.ResetSession()
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.heard = []

    def tearDown(self):
        self.assertEqual([message for said in self.heard for message in said], [])

    def opened(self, name):
        return simple.OpenDataFile(real_data(self, "points", name))

    def made(self, kind, source, **settings):
        proxy = getattr(simple, f"Halvix{kind}")(source, Backend=BACKEND, **settings)
        self.heard.append(listen_to(proxy))
        return proxy

    def pairs_and_sizes(self, atoms, **domain):
        _, counts = fetched(self.made("Neighbors", atoms, Radius=1.5, **domain), "NeighborCount")
        clusters = self.made("Clusters", atoms, LinkingLength=1.5, **domain)
        return counts, fetched_table(clusters, "Size")["Size"]

    def run_example(self, name, file, length):
        saved = self.folder / "table.csv"
        return run_example(name, real_data(self, "points", file), length, saved), saved

    def test_a_liquid_has_its_pairs_and_clusters(self):
        atoms = self.opened("lj_lastframe.vtp")
        counts, sizes = self.pairs_and_sizes(atoms, **LIQUID)
        self.assertEqual((counts.sum(), counts.max(), (counts == 0).sum()), (2 * 1031, 7, 151))
        self.assertEqual((len(sizes), *sizes[:3]), (239, 126, 106, 67))
        counts, sizes = self.pairs_and_sizes(atoms)
        self.assertEqual((counts.sum(), len(sizes)), (2 * 933, 302))

    def test_a_sheared_liquid_in_its_tilted_cell(self):
        atoms = simple.Calculator(self.opened("lj_lastframe.vtp"), CoordinateResults=1)
        atoms.Function = "coords + iHat * coordsY / 2"
        counts, sizes = self.pairs_and_sizes(atoms, Tilt=[10, 0, 0], **LIQUID)
        self.assertEqual((counts.sum(), len(sizes)), (2 * 1007, 256))
        grid = self.made(
            "ParticlesToGrid", atoms, Tilt=[10, 0, 0], Dimensions=[5] * 3, ConserveMass=1, **LIQUID
        )
        grid.UpdatePipeline()
        block = grid.GetClientSideObject().GetOutputDataObject(0)
        np.testing.assert_allclose(block.GetDirectionMatrix().GetElement(0, 1), 1 / 5**0.5)

    def test_the_example_of_a_radial_distribution(self):
        _, saved = self.run_example("radial_distribution", "lj_lastframe.vtp", "20")
        table = np.genfromtxt(saved, delimiter=",", names=True)
        self.assertEqual((table["Pairs"].sum(), table["Pairs"][11]), (67064, 468))
        np.testing.assert_allclose([table["R"][11], table["G"][11]], [1.15, 2.2514], atol=1e-4)

    def test_the_halos_of_a_snapshot(self):
        snapshot = self.opened("pos2d_cosmo_128_100.vtp")
        halos = self.made("Clusters", snapshot, **COSMOS)
        sizes = fetched_table(halos, "Size")["Size"]
        self.assertEqual((len(sizes), sizes[0], (sizes >= 20).sum()), (8093, 343, 98))
        self.assertAlmostEqual(halos.FieldData["LinkingLength"].GetRange()[0], 0.15625)
        halos.MinimumSize, halos.RemoveSmall = 20, 1
        _, ids, own = fetched(halos, "ClusterId", "ClusterSize")
        np.testing.assert_array_equal(np.bincount(ids), sizes[:98])
        np.testing.assert_array_equal(own, sizes[ids])
        _, saved = self.run_example("find_halos", "pos2d_cosmo_128_100.vtp", "100")
        np.testing.assert_array_equal(
            np.genfromtxt(saved, delimiter=",", names=True)["Size"], sizes[:98]
        )

    def test_a_snapshots_own_radii_and_its_mass_on_a_grid(self):
        near = self.made("Neighbors", self.opened("pos2d_cosmo_128_100.vtp"), Nearest=32, **COSMOS)
        _, distances = fetched(near, "NeighborDistance")
        np.testing.assert_allclose(
            np.percentile(distances, [0, 50, 100]), [0.10047, 0.88534, 8.66596], atol=1e-5
        )
        grid = self.made(
            "ParticlesToGrid",
            near,
            Dimensions=[128, 128, 1],
            ConserveMass=1,
            RepeatPeriodicFace=0,
            AllArrays=0,
            **COSMOS,
        )
        for radius, array in (0.01, "None"), (0.5, "None"), (7, "None"), (0, "NeighborDistance"):
            grid.Radius, grid.RadiusArray = radius, ["POINTS", array]
            mass = math.fsum(samples_of(grid).values()) * (100 / 128) ** 2
            self.assertAlmostEqual(mass, 16384, delta=0.02)

    def test_an_airborne_scan_far_from_the_origin(self):
        clusters = self.made("Clusters", self.opened("autzen_trim.vtp"), LinkingLength=6.005)
        sizes = fetched_table(clusters, "Size")["Size"]
        self.assertEqual((len(sizes), sizes[0]), (788, 103485))

    def test_the_example_of_a_dam_breaks_surface(self):
        with mock.patch.object(simple, "SaveData"):
            made, _ = self.run_example("fluid_surface", "double_dam_break.vtk", "0.1")
        corners = fetched_triangles(made["surface"]).reshape(-1, 3, 3).astype(float)
        self.assertAlmostEqual(abs(np.linalg.det(corners).sum()) / 6, 0.640, delta=0.0015)
        probed = simple.ResampleWithDataset(
            SourceDataArrays=made["grid"], DestinationMesh=made["fluid"]
        )
        probed.UpdatePipeline()
        self.assertGreater(probed.PointData["Density"].GetRange()[0], 0.6)

    def test_a_fluids_default_radius_follows_its_particles_and_not_their_bounds(self):
        fluid = self.opened("double_dam_break.vtk")
        grid = self.made("ParticlesToGrid", fluid, Weighting="Volume", Spacing=0.025)
        surface = self.made("Contour", grid, ContourBy=["POINTS", "Density"], Isosurfaces=[0.6])
        corners = fetched_triangles(surface).reshape(-1, 3, 3).astype(float)
        self.assertAlmostEqual(abs(np.linalg.det(corners).sum()) / 6, 0.64, delta=0.07)

    def test_the_pieces_of_an_image_agree_on_their_shared_points(self):
        counted = self.made("Neighbors", simple.Wavelet(WholeExtent=[0, 8] * 3), Radius=1.1)
        points, counts = fetched(counted, "NeighborCount")
        np.testing.assert_array_equal(counts, 6 - (points % 8 == 0).sum(axis=1))

    def test_a_grid_that_grows_after_it_was_saved_says_so(self):
        cloud = particles("np.random.default_rng(1).random((500, 3))")
        splash = simple.GenerateTimeSteps(cloud, TimeStepValues=[0, 1, 2])
        swollen = simple.ProgrammableFilter(splash)
        swollen.Script = """
time = inputs[0].GetInformation().Get(inputs[0].DATA_TIME_STEP())
output.ShallowCopy(inputs[0].VTKObject)
if inputs[0].GetNumberOfPoints():
    output.Points = inputs[0].Points * (2 if time == 1 else 1)
"""
        grid = self.made("ParticlesToGrid", swollen, Spacing=0.1, Radius=0.25)
        if len(list(blocks_of(grid))) == 1:
            simple.SaveData(str(self.folder / "grid.vti"), grid)
        grid.UpdatePipeline(1)
        self.assertRegex(self.heard.pop()[0], "Save Data")

    def test_a_spacing_holds_the_grid_still(self):
        moved = simple.Transform(particles("np.random.default_rng(1).random((500, 3))"))
        grid = self.made("ParticlesToGrid", moved, Spacing=0.125, Radius=0.3)
        for shift in 0, 0.3, -7.01:
            moved.Transform.Translate = [shift, 0, 2 * shift]
            self.assertAlmostEqual(math.fsum(samples_of(grid).values()) * 0.125**3, 500, delta=1)
            steps = np.array(grid.GetDataInformation().GetBounds()) / 0.125
            np.testing.assert_allclose(steps, steps.round(), atol=1e-9)

    def test_the_blocks_of_a_composite_are_one_set_and_ghosts_are_no_particles(self):
        atoms = self.opened("lj_lastframe.vtp")
        blocks = self.made("ParticleGhosts", atoms, BlocksPerProcess=3, GhostWidth=2, **LIQUID)
        counts, sizes = self.pairs_and_sizes(blocks, **LIQUID)
        self.assertEqual((len(counts), counts.sum(), len(sizes)), (size_of(blocks)[0], 2062, 239))


run(ParticleAnalysis)
