# SPDX-License-Identifier: BSD-3-Clause
"""However "no data" is spelt, it is never blended into a value, or missed in silence."""

from itertools import product

import numpy as np
from paraview import simple
from samples import HIDDEN_CELL, HIDDEN_POINT, Case, cloud, image, terrain
from support import run

LEAST_FLOAT = np.finfo("f4").min


def ramp(marker):
    """It rises along x, and its first rows have no data."""
    values = np.tile(np.arange(12, dtype="f4"), (10, 1))
    values[:3] = marker
    return values


class NoData(Case):
    def test_a_contour_stops_at_a_marker_of_any_array_and_dataset(self):
        for stored, typed in ((-9999, -9999), (1e20, 1e20), (LEAST_FLOAT, -3.40282e38)):
            marked = {"UseMissingValue": 1, "MissingValue": typed, "Isosurfaces": [4.25]}
            for on_cells, is_mesh in product((False, True), repeat=2):
                with self.subTest(stored=stored, on_cells=on_cells, is_mesh=is_mesh):
                    source, x = image(on_cells, v=ramp(stored)), 4.75 if on_cells else 4.25
                    source = simple.AppendDatasets(Input=source) if is_mesh else source
                    source.UpdatePipeline()
                    contour = self.make("Contour", source, ContourBy=["POINTS", "v"], **marked)
                    np.testing.assert_allclose(self.output(contour).Points[:, 0], x, rtol=1e-6)

    def test_a_carried_array_keeps_its_marker_whole(self):
        other = np.where(np.arange(12) == 5, -9999, 1).astype("f4") * np.ones((10, 1), "f4")
        source = image(v=np.tile(np.arange(12.0), (10, 1)), other=other)
        contour = self.make("Contour", source, UseMissingValue=1, Isosurfaces=[2.5, 4.25])
        self.assertEqual(set(self.output(contour).PointData["other"]), {1, -9999})

    def test_the_default_isovalue_lies_among_the_data(self):
        hidden = (ramp(-1) < 0).astype("u1")
        for source, settings in (
            (image(v=ramp(-500), vtkGhostType=hidden * HIDDEN_POINT), {}),
            (image(on_cells=True, v=ramp(-500), vtkGhostType=hidden * HIDDEN_CELL), {}),
            (image(v=ramp(-500), vtkValidPointMask=1 - hidden), {}),
            (image(v=ramp(-500)), {"UseMissingValue": 1, "MissingValue": -500}),
            (image(v=ramp(np.inf)), {}),
            (image(v=ramp(np.nan)), {}),
        ):
            contour = self.make("Contour", source, **settings)
            self.assertEqual(contour.Isosurfaces[:], [5.5])
            self.assertEqual(np.ptp(self.output(contour).Points[:, 0]), 0)

    def test_a_likely_marker_is_named_and_huge_data_is_not(self):
        for marker in (-9999, 1e20, LEAST_FLOAT):
            contour = self.make("Contour", image(v=ramp(marker)))
            self.assertEqual(contour.Isosurfaces[:], [5.5])
            self.output(contour, "turn UseMissingValue on")
            contour.MissingValue = float(contour.heard.split()[-1][:-1])
            contour.UseMissingValue = 1
            self.assertEqual(np.ptp(self.output(contour).Points[:, 0]), 0)
        self.output(self.make("Contour", image(v=ramp(0) * 1e30)))

    def test_averages_have_no_surface_where_no_particle_reaches(self):
        places = self.random.random((1500, 3))
        source = cloud(places, T=400 + 20 * places[:, 1])
        grid = self.make("ParticlesToGrid", source, Dimensions=[24] * 3)
        arrays = self.output(grid).PointData
        self.assertEqual(set(arrays["T"][arrays["vtkValidPointMask"] == 0]), {0})
        contour = self.make("Contour", grid, ContourBy=["POINTS", "T"], Isosurfaces=[200, 410])
        np.testing.assert_allclose(self.output(contour).Points[:, 1], 0.5, atol=0.15)

        # The density, and what is computed later, hold everywhere.
        later = simple.Calculator(Input=grid, ResultArrayName="twice", Function="2 * Density")
        mesh = simple.Tetrahedralize(Input=later)
        for source, name in ((later, "Density"), (later, "twice"), (mesh, "twice")):
            shell = self.make("Contour", source, ContourBy=["POINTS", name], Isosurfaces=[0.01])
            carried = self.output(shell).PointData["T"]
            self.assertTrue(carried.min() >= 400 and carried.max() <= 420)
            rims = simple.FeatureEdges(shell, FeatureEdges=0, NonManifoldEdges=0)
            rims.UpdatePipeline()
            self.assertEqual(rims.GetDataInformation().GetNumberOfCells(), 0)

    def test_an_average_stays_masked_through_stock_filters(self):
        places = self.random.random((1500, 3))
        source = cloud(places, T=400 + places[:, 1], V=400 + places)
        grid = self.make("ParticlesToGrid", source, Dimensions=[20] * 3)
        self.output(grid)
        renamed = simple.RenameArrays(Input=grid, PointArrays=["T", "warmth"])
        for after, name in ((grid, "V_X"), (renamed, "warmth"), (simple.Clip(Input=grid), "T")):
            after.UpdatePipeline()
            contour = self.make("Contour", after, ContourBy=["POINTS", name], Isosurfaces=[100])
            self.assertEqual(self.output(contour).GetNumberOfCells(), 0, name)

    def test_a_masked_end_of_an_edge_is_not_blended_in_whatever_it_holds(self):
        z, _, x = np.mgrid[:3, :3, :4] * 1.0
        valid = ((x < 1) | (z > 1)).astype("u1")
        for fill in (0, -5, np.nan):
            source = image(x=x, probed=np.where(valid, 7.0, fill), vtkValidPointMask=valid)
            # The first goes to Halvix's kernels, and the second to VTK's filter.
            for grid in (source, simple.AppendDatasets(Input=source)):
                cut = self.make("Contour", grid, ContourBy=["POINTS", "x"], Isosurfaces=[0.25, 2.5])
                found = self.output(cut)
                has_valid_end = (found.Points[:, 0] < 1) | (found.Points[:, 2] > 1)
                expected = np.where(has_valid_end, 7, fill)
                np.testing.assert_allclose(found.PointData["probed"], expected)

    def test_a_probes_mask_spares_the_arrays_that_it_passed_on(self):
        own, valid = ramp(0) + 1, (ramp(-1) >= 0).astype("u1")
        own[:3] = own[3]
        source = image(own=own, probed=own * valid, vtkValidPointMask=valid)
        for name, segments in (("own", 9), ("probed", 6)):
            contour = self.make("Contour", source, ContourBy=["POINTS", name], Isosurfaces=[4.5])
            self.assertEqual(self.output(contour).GetNumberOfCells(), segments)

    def test_a_marker_that_would_be_blended_elsewhere_is_named(self):
        heights, hole = terrain()
        marked = np.where(hole, np.float32(-9999), heights)
        self.output(self.make("Contour", image(v=heights, w=marked)), "-9999 lies far")
        cells = self.make("Contour", image(on_cells=True, v=marked), ContourBy=["POINTS", "v"])
        self.output(cells, "-9999 lies far")
        filler = self.make("FieldRelaxation", image(h=marked, f=marked), UseMissingValue=1)
        filler.Source = ["POINTS", "f"]
        self.output(filler, "Source holds the marker")
        readings = cloud(self.random.random((marked.size, 3)), T=marked.flatten())
        self.output(self.make("ParticlesToGrid", readings, Dimensions=[16] * 3), "-9999 of the")
        kept = simple.ConvertToPointCloud(readings, CellGenerationMode="Vertex cells")
        kept = simple.Threshold(kept, Scalars="T", LowerThreshold=0, UpperThreshold=1e3)
        grid = self.output(self.make("ParticlesToGrid", kept, Dimensions=[16] * 3))
        self.assertGreaterEqual(grid.PointData["T"].min(), 0)

    def test_a_particle_without_a_reading_is_left_out_of_that_average_alone(self):
        places, gaps = self.random.random((900, 3)), np.arange(900) % 7 == 0
        whole = np.full((900, 3), 3.0)
        for arrays in (
            {"whole": whole, "T": np.where(gaps, np.nan, 20)},
            {"whole": whole, "T": np.where(gaps, np.inf, 20)},
            {"whole": whole, "T": np.where(gaps, 0, 20.0), "vtkValidPointMask": ~gaps * 1},
        ):
            box = {"UseBox": 1, "Box": [0, 1] * 3, "Dimensions": [6] * 3}
            found = self.output(self.make("ParticlesToGrid", cloud(places, **arrays), **box))
            np.testing.assert_allclose(found.PointData["T"], 20)
            np.testing.assert_allclose(found.PointData["whole"], 3)
            plain = self.output(self.make("ParticlesToGrid", cloud(places), **box))
            np.testing.assert_array_equal(found.PointData["Density"], plain.PointData["Density"])

    def test_hidden_and_masked_holes_are_filled_as_advised(self):
        heights, hole = terrain()
        holed, flags = np.where(hole, np.float32(-7), heights), hole.astype("u1")
        for source, on_cells in (
            (image(h=holed, vtkGhostType=flags * HIDDEN_POINT), False),
            (image(on_cells=True, h=holed, vtkGhostType=flags * HIDDEN_CELL), True),
            (image(h=holed, vtkValidPointMask=1 - flags), False),
        ):
            filler = self.make("FieldRelaxation", source)
            self.output(filler, f"{hole.sum()} samples are hidden", "known values were replaced")
            filler.FillHiddenSamples = 1
            filled = self.output(filler)
            arrays = filled.CellData if on_cells else filled.PointData
            np.testing.assert_allclose(arrays["h"], heights.flatten(), atol=0.01)
            # A contour now crosses the hole.
            lines = self.output(self.make("Contour", filler, Isosurfaces=[230.5]))
            self.assertLess(np.hypot(*(lines.Points[:, :2] - [15, 11]).T).min(), 1.5)

    def test_a_marker_that_is_typed_with_six_digits_is_filled(self):
        heights, hole = terrain()
        source = image(h=np.where(hole, LEAST_FLOAT, heights))
        filler = self.make("FieldRelaxation", source, UseMissingValue=1, MissingValue=-3.40282e38)
        np.testing.assert_allclose(self.output(filler).PointData["h"], heights.flatten(), atol=0.01)

    def test_filling_that_finds_no_hole_says_what_it_replaced(self):
        heights, hole = terrain()
        replaced = "660 known values were replaced"
        filler = self.make("FieldRelaxation", image(h=heights), UseMissingValue=1)
        self.output(filler, "no sample has that value", replaced)
        filler.UseMissingValue, filler.Fixed = 0, "Known"
        np.testing.assert_array_equal(self.output(filler).PointData["h"], heights.flatten())

        filler = self.make("FieldRelaxation", image(h=np.where(hole, np.float32(1e20), heights)))
        self.output(filler, "set MissingValue to 1e\\+20", replaced)
        filler.UseMissingValue, filler.MissingValue = 1, 1e20
        np.testing.assert_allclose(self.output(filler).PointData["h"], heights.flatten(), atol=0.01)


run(NoData)
