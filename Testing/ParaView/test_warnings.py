# SPDX-License-Identifier: BSD-3-Clause
"""A result is right in any units, or a warning names the cause. Its advice is then followed."""

import re
import tempfile
from pathlib import Path

import numpy as np
from paraview import simple
from samples import Case, cloud, image, terrain
from support import BACKEND, listen_to, run, size_of, wavelet
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject

UNIT_BOX = {"UseBox": 1, "Box": [0, 1] * 3}


def mass_of(grid):
    return grid.PointData["Density"].sum(dtype=float) * np.prod(grid.GetSpacing())


class Warnings(Case):
    def grid(self, source, samples=16, **properties):
        return self.make("ParticlesToGrid", source, Dimensions=[samples] * 3, **properties)

    def test_a_value_without_its_switch_is_named_unless_it_is_left_over(self):
        points = cloud(self.random.random((300, 3)), q=np.ones(300))
        ghosts = self.make("ParticleGhosts", points)
        holes = image(h=np.where(terrain()[1], -1, terrain()[0]))
        for name, source, setting, value, switch, on in (
            ("Contour", holes, "MissingValue", -1, "UseMissingValue", 1),
            ("FieldRelaxation", holes, "MissingValue", -1, "UseMissingValue", 1),
            ("ParticlesToGrid", points, "Box", [0, 2] * 3, "UseBox", 1),
            ("ParticlesToGrid", points, "Arrays", ["q"], "AllArrays", 0),
            ("ParticleGhosts", points, "Box", [0, 2] * 3, "UseBox", 1),
            ("ParticleGhosts", points, "OutsideParticles", "Remove", "UseBox", 1),
            ("ParticleGhosts", points, "GhostArrays", ["q"], "AllArrays", 0),
            ("GhostExchange", ghosts, "Arrays", ["q"], "AllArrays", 0),
        ):
            with self.subTest(name, setting=setting):
                made = self.make(name, source)
                self.output(made)
                setattr(made, setting, value)
                self.output(made, f"{setting} is .* no effect. To use it, turn {switch}")
                for position in (on, 1 - on):
                    setattr(made, switch, position)
                    self.output(made)

    def test_values_from_a_state_file_are_left_over(self):
        simple.ResetSession()
        made = simple.HalvixParticleGhosts(simple.Sphere(), registrationName="made", **UNIT_BOX)
        made.UseBox = 0
        with tempfile.TemporaryDirectory() as folder:
            simple.SaveState(str(Path(folder, "state.pvsm")))
            simple.ResetSession()
            simple.LoadState(str(Path(folder, "state.pvsm")))
        loaded = simple.FindSource("made")
        said = listen_to(loaded)
        loaded.GhostWidth = 0.3
        loaded.UpdatePipeline()
        self.assertEqual(said, [])
        loaded.Box = [0, 3] * 3
        loaded.UpdatePipeline()
        self.assertEqual(len(said), 1)

    def test_an_array_that_an_output_replaces_is_named(self):
        heights, hole = terrain()
        ball = self.random.normal(size=(2000, 3))
        ball /= np.linalg.norm(ball, axis=1)[:, None]
        ramp = np.mgrid[:4, :4, :4][0] * 1.0
        for name, source, array, settings in (
            ("Contour", image(v=ramp, Normals=ramp), "Normals", {}),
            ("Contour", image(v=ramp, Gradients=ramp), "Gradients", {"ComputeGradients": 1}),
            (
                "FieldRelaxation",
                image(h=np.where(hole, np.nan, heights), Filled=heights),
                "Filled",
                {"GenerateFilledMask": 1},
            ),
            (
                "PointSmoother",
                cloud(ball, Displacement=ball),
                "Displacement",
                {"GenerateDisplacement": 1},
            ),
            ("ParticleGhosts", cloud(ball, OwnerIndex=ball), "OwnerIndex", {}),
        ):
            self.output(self.make(name, source, **settings), f'"{array}" is replaced')
        source = cloud(ball)
        own = WrapDataObject(source.GetClientSideObject().GetOutputDataObject(0))
        own.FieldData.append(np.ones(1), "Radius")
        self.output(self.grid(source), '"Radius" is replaced')

    def test_grams_centimetres_and_nanometres_overflow_nothing(self):
        for length, mass, value in ((3e18, 2e33, 1e6), (3e18, None, 3e38), (1e-15, 1e-30, 1e-30)):
            places = (self.random.random((800, 3)) * length).astype("f4")
            source = cloud(places, m=np.full(800, mass or 1, "f4"), v=np.full(800, value, "f4"))
            grid = self.output(self.grid(source, Mass=["POINTS", "m" if mass else "None"]))
            reached = grid.PointData["vtkValidPointMask"] != 0
            np.testing.assert_allclose(grid.PointData["v"][reached], value, rtol=1e-5)
            self.assertAlmostEqual(mass_of(grid) / (800 * (mass or 1)), 1, delta=0.01)

    def test_particles_that_are_flat_but_for_rounding_are_flat(self):
        flat = self.random.random((500, 3)) * [1, 1, 0]
        expected = self.output(self.grid(cloud(flat))).PointData["Density"]
        turned = cloud(flat + flat[:, 1:2] * [0, 0, 6e-17])
        np.testing.assert_allclose(self.output(self.grid(turned)).PointData["Density"], expected)
        self.assertEqual(self.output(self.grid(turned, UseBox=1)).GetDimensions(), (16, 16, 1))

    def test_whole_readings_reach_the_grid_and_ids_do_not(self):
        places, whole = self.random.random((500, 3)), np.full(500, 21, "i4")
        source = cloud(places, humid=whole, id=whole, ParticleIds=whole, atom_id=whole)
        arrays = self.output(self.grid(source, **UNIT_BOX)).PointData
        self.assertEqual(arrays.keys(), ["Density", "humid", "vtkValidPointMask"])
        np.testing.assert_allclose(arrays["humid"], 21)

    def test_strays_are_named_with_a_box_for_the_rest(self):
        block = np.mgrid[:14, :14, :14].reshape(3, -1).T / 10
        trail = np.outer(np.linspace(1, 150, 60), [0, -1, 0])
        for strays in ([[40, -90, 7]], [[0.5, 0.5, -20]], [[1e12, 0, 0]], trail):
            grid = self.grid(cloud(np.r_[block, strays]), samples=60)
            self.output(grid, "far from the rest")
            advice = re.search(r"set Box to (.*)\.", grid.heard)[1]
            grid.UseBox, grid.Box = 1, [float(face) for face in advice.split(", ")]
            self.assertAlmostEqual(self.output(grid).PointData["Density"].max(), 1000, delta=20)
        for tails in (self.random.normal, self.random.laplace):
            self.output(self.grid(cloud(tails(size=(50_000, 3))), samples=40))

    def test_a_box_that_no_particle_reaches_is_named(self):
        grid = self.grid(cloud(self.random.random((99, 3)) + 5), **UNIT_BOX)
        self.output(grid, "No particle reaches Box")
        grid.UseBox = 0
        self.assertAlmostEqual(mass_of(self.output(grid)), 99, delta=1)

    def test_a_radius_that_loses_mass_is_named_with_what_is_left(self):
        source = cloud(self.random.normal(0.5, 0.002, (400, 3)))
        grid = self.grid(source, samples=20, Radius=0.05, **UNIT_BOX)
        held = mass_of(self.output(grid, "Radius is twice the samples' spacing")) / 4
        self.assertIn(f"holds {held:.0f}% of the mass", grid.heard)
        grid.Radius = 2 / 19
        self.assertAlmostEqual(mass_of(self.output(grid)), 400, delta=2)

    def test_masses_that_spoil_an_average_are_counted(self):
        places, masses = self.random.random((300, 3)), np.ones(300)
        masses[:4] = np.nan
        grid = self.grid(cloud(places, m=masses), Mass=["POINTS", "m"])
        self.assertAlmostEqual(mass_of(self.output(grid, "not finite for 4 ")), 296, delta=2)
        grid = self.grid(cloud(places, m=np.nan_to_num(masses, nan=-1)), Mass=["POINTS", "m"])
        self.output(grid, "negative for 4 ")
        grid.AllArrays = 0
        self.assertAlmostEqual(mass_of(self.output(grid)), 292, delta=2)

    def test_a_periodic_box_at_the_bounds_is_named(self):
        source = cloud((np.mgrid[:6, :6, :6].reshape(3, -1).T + 0.5) / 6)
        for name in ("ParticleGhosts", "ParticlesToGrid"):
            made = self.make(name, source, UseBox=1, Periodic=[1, 0, 1])
            self.output(made, "periodic in X, Z and ends at the outermost particles")
            made.Box = [0, 1] * 3
            self.output(made)

    def test_a_box_in_another_unit_is_named(self):
        source = cloud(self.random.random((3000, 3)))
        halos = self.make("Clusters", source, UseBox=1, Box=[0, 1] * 3, Periodic=[1, 1, 1])
        self.output(halos)
        halos.Box = [0, 1e-3] * 3
        self.output(halos, "periods of Box or more")
        halos.Box = [0, 1e3] * 3
        self.output(halos, "Check that Box is in the unit of their positions")
        halos.LinkingLength = 0.01
        self.output(halos)

    def test_thin_parts_that_collapse_are_counted(self):
        turn, along = self.random.random((2, 500)) * [[2 * np.pi], [60]]
        pipe = np.c_[1.3 * np.cos(turn), 1.3 * np.sin(turn), along]
        wall = self.random.random((6000, 3)) * [78, 78, 0] - [39, 39, 0]
        plate = np.r_[wall, self.random.random((6000, 3)) * [78, 78, 0] - [39, 39, 2.5]]
        ground = self.random.random((40_000, 3)) * [200, 200, 0] - [100, 100, 0]
        corners = np.mgrid[:2, :2, :2].reshape(3, -1).T * 1.0
        strip = self.random.random((1800, 3)) * [600, 3, 0]
        ring = np.c_[np.cos(np.arange(8) * np.pi / 4), np.sin(np.arange(8) * np.pi / 4), [0] * 8]
        for points in (pipe, plate, np.r_[ground, pipe], corners, ring, strip):
            smoother = self.make("PointSmoother", cloud(points))
            self.output(smoother, "shrunk or collapsed")
            smoother.MaximumDisplacement = 0.05
            np.testing.assert_allclose(self.output(smoother).Points, points, atol=0.0501)
        for noise in (0, 0.5, 2):
            noisy = wall + self.random.normal(0, noise, wall.shape)
            self.output(self.make("PointSmoother", cloud(noisy)))

    def test_the_uneven_points_of_a_contour_are_no_thin_part(self):
        z, y, x = np.mgrid[:48, :48, :48] * np.pi / 24
        gyroid = np.sin(x) * np.cos(y) + np.sin(y) * np.cos(z) + np.sin(z) * np.cos(x)
        for values in (gyroid, x + 1.02 * y + 0.97 * z - 9.4, 0.5 * x + 0.7 * y + z - 6.9):
            surface = self.make("Contour", image(v=values), Isosurfaces=[0])
            self.output(self.make("PointSmoother", surface))

    def test_outliers_that_are_pulled_in_are_counted(self):
        wall = self.random.random((4000, 3)) * [64, 64, 0]
        outliers = wall[:25] + np.array([0, 0, 9])
        self.output(
            self.make("PointSmoother", cloud(np.r_[wall, outliers])), "If they are outliers"
        )

    def test_a_survey_in_degrees_is_named(self):
        east, north = self.random.random((2, 2500)) * 500
        metres = np.c_[east, north, 300 + 8 * np.sin(east / 90) + self.random.normal(0, 0.3, 2500)]
        scale = np.array([70_000, 111_000, 1])
        survey = cloud(metres / scale + [-3, 51, 0])
        self.output(self.make("PointSmoother", survey), "If X and Y are degrees")
        scaled = simple.Transform(survey)
        scaled.Transform.Scale = scale.tolist()
        moved = (
            self.output(self.make("PointSmoother", scaled)).Points - scale * [-3, 51, 0] - metres
        )
        self.assertLess(np.median(np.linalg.norm(moved, axis=1)), 10)

    def test_blocks_that_should_be_joined_are_named(self):
        cells = simple.PointDatatoCellData(Input=wavelet())
        halves = [
            simple.ExtractSubset(Input=cells, VOI=[low, low + 10, -10, 10, -10, 10])
            for low in (-10, 0)
        ]
        blocks = simple.GroupDatasets(Input=halves)
        blocks.UpdatePipeline()
        settings = {"ContourBy": ["CELLS", "RTData"], "Isosurfaces": [157], "CloseBorders": 1}
        expected = size_of(simple.HalvixContour(Input=cells, Backend=BACKEND, **settings))[1]
        contour = simple.HalvixContour(Input=blocks, Backend=BACKEND, **settings)
        said = listen_to(contour)
        self.assertGreater(size_of(contour)[1], expected)
        contour.JoinBlocks = 1
        self.assertEqual(size_of(contour)[1], expected)
        self.assertEqual(["turn JoinBlocks on" in text for text in said], [True, True])


run(Warnings)
