# SPDX-License-Identifier: BSD-3-Clause
"""Halvix Fill Holes and Halvix Effective Conductivity on real files, alone or on ranks."""

import tempfile
import unittest
from pathlib import Path

import maps
import numpy as np
from paraview import simple
from support import (
    BACKEND,
    PARAVIEW,
    RANKS,
    blocks_of,
    fetched_table,
    listen_to,
    real_volume,
    run,
    run_example,
)
from vtkmodules.util.numpy_support import vtk_to_numpy


def whole(source, name):
    """A grid's array from all ranks, with the axes z, y and x."""
    pieces = []
    source.UpdatePipeline()
    if source.GetDataInformation().GetDataClassName() == "vtkUniformGrid":
        # ParaView cannot send that kind of image between ranks.
        source = simple.ProgrammableFilter(source, OutputDataSetType="vtkImageData")
        source.Script = "self.GetOutput().ShallowCopy(self.GetInput())"
    for block in blocks_of(source):
        on_cells = block.GetCellData().HasArray(name)
        array = (block.GetCellData() if on_cells else block.GetPointData()).GetArray(name)
        first, last = np.reshape(block.GetExtent(), (3, 2))[::-1].T
        shape = np.maximum(last - first + 1 - on_cells, 1)
        pieces.append((first, shape, vtk_to_numpy(array).reshape(*shape, -1)))
    low = np.min([first for first, _, _ in pieces], axis=0)
    high = np.max([first + shape for first, shape, _ in pieces], axis=0)
    values = np.zeros((*high - low, pieces[0][2].shape[-1]), pieces[0][2].dtype)
    for first, shape, own in pieces:
        values[tuple(map(slice, first - low, first - low + shape))] = own
    return values.squeeze()


def counts_of(filled):
    filled.UpdatePipeline()
    return [filled.FieldData[name].GetRange()[0] for name in ("Holes", "FilledSamples")]


class Fields(unittest.TestCase):
    def setUp(self):
        simple.ResetSession()
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_a_volcano_comes_back_as_in_scikit_image(self):
        volcano = simple.OpenDataFile(real_volume(self, "SainteHelens.dem"))
        heights = whole(volcano, "Elevation")
        j, i = np.indices(heights.shape)
        holes = ((i % 50 - 25) ** 2 + (j % 50 - 25) ** 2 < 100) & (i > 50) & (i < 300)
        holes &= (j > 50) & (j < 400)
        file = maps.write_geotiff(self.folder / "v.tif", np.where(holes, -32768, heights), -32768)
        filled = simple.HalvixFillHoles(simple.GDALRasterReader(FileName=file), Backend=BACKEND)
        said = listen_to(filled)
        for method, error in ("Harmonic", 19.91), ("Biharmonic", 12.29):
            filled.Method = method
            misses = whole(filled, "Elevation") - heights
            self.assertAlmostEqual(np.sqrt(np.mean(misses[holes] ** 2)), error, delta=0.006)
            self.assertFalse(misses[~holes].any())
        self.assertEqual((counts_of(filled), said), ([35, holes.sum()], []))

    def geotiff(self):
        y, x = np.mgrid[:30, :40]
        plane = (100 + 2 * x - 3 * y).astype(np.int16)
        inner, collar = np.hypot(x - 14, y - 15) < 7, x > 36
        rows = np.where(inner | collar, -9999, plane).astype(np.int16)
        return maps.write_geotiff(self.folder / "map.tif", rows, -9999), plane, inner, collar

    def test_a_geotiff_at_the_defaults_is_whole_and_visible(self):
        file, plane, inner, collar = self.geotiff()
        reader = simple.GDALRasterReader(FileName=file)
        reader.UpdatePipeline()
        filled = simple.HalvixFillHoles(reader, Backend=BACKEND)
        said, values = listen_to(filled), whole(filled, "Elevation")
        self.assertEqual(values.dtype, np.int16)
        np.testing.assert_array_equal(values[~collar], plane[~collar])
        np.testing.assert_array_equal(whole(filled, "Filled"), inner | collar)
        self.assertGreater(values.min(), 0)
        self.assertFalse((whole(filled, "vtkGhostType") & 32).any())
        filled.KeepOpenGaps = 1
        np.testing.assert_array_equal(whole(filled, "vtkGhostType") & 32 > 0, collar)
        self.assertEqual((counts_of(filled), said), ([1, inner.sum()], []))

    def test_netcdf_maps_are_filled_as_the_reader_gives_them(self):
        axes = {"depth": [0.0, 1, 3, 7, 15, 31], "lat": np.arange(50.0, -51, -10)}
        axes["lon"] = np.arange(0.0, 200, 10)
        depth, lat, lon = np.meshgrid(*axes.values(), indexing="ij")
        plane = lat / 10 - lon / 20 + depth / 4
        holes = (np.hypot(lat, lon - 90) < 31) & (depth > 0) & (depth < 31)
        file = maps.write_netcdf(self.folder / "sea.nc", np.where(holes, np.nan, plane), **axes)
        for spherical, layers in (0, 0), (0, 1), (1, 1):
            reader = simple.NetCDFReader(FileName=file, SphericalCoordinates=spherical)
            reader.UpdatePipeline()
            filled = simple.HalvixFillHoles(reader, Field="t", Layers=layers, Backend=BACKEND)
            said = listen_to(filled)
            self.assertEqual(counts_of(filled), [0, 0])
            self.assertIn("set MissingValue to 1e+20", said.pop())
            filled.UseMissingValue, filled.MissingValue = 1, 1e20
            np.testing.assert_allclose(whole(filled, "t"), plane, atol=1e-4)
            self.assertEqual((counts_of(filled), said), ([4 if layers else 1, holes.sum()], []))

    def test_what_a_resampling_marks_is_filled_and_other_arrays_are_named(self):
        hollow = simple.Clip(simple.Wavelet(), ClipType="Sphere", Invert=0)
        hollow.ClipType.Center, hollow.ClipType.Radius = [0, 0, 0], 5
        ramp = simple.Calculator(hollow, ResultArrayName="ramp", Function="20 + coordsX")
        image = simple.ResampleToImage(ramp, SamplingDimensions=[11, 11, 11])
        filled = simple.HalvixFillHoles(image, Field=["POINTS", "ramp"], Backend=BACKEND)
        said = listen_to(filled)
        self.assertLess(np.abs(whole(filled, "ramp") - np.linspace(10, 30, 11)).max(), 1e-3)
        self.assertTrue(whole(filled, "vtkValidPointMask").all())
        self.assertGreater(counts_of(filled)[1], 50)
        self.assertIn('such as "RTData"', said.pop())
        again = simple.HalvixFillHoles(filled, Field=["POINTS", "RTData"], Backend=BACKEND)
        again.Mask = ["POINTS", "Filled"]
        said = listen_to(again)
        self.assertGreater(whole(again, "RTData").min(), 30)
        self.assertEqual((counts_of(again), said), (counts_of(filled), []))

    @unittest.skipIf(RANKS > 1, "It runs in one process.")
    def test_an_orthophoto_is_filled_by_its_marker_and_saved_after_a_mask(self):
        y, x = np.mgrid[:30, :40]
        photo = np.dstack([20 + 2 * x, 20 + 3 * y, 50 + x + y]).astype(np.uint8)
        # Beyond the first third of the cells, a hole makes the reader write outside its flags.
        holed = photo * (np.hypot(x - 9, y - 4) > 3)[..., None]
        reader = simple.GDALRasterReader(
            FileName=maps.write_geotiff(self.folder / "a.tif", holed, 0)
        )
        reader.UpdatePipeline()
        filled = simple.HalvixFillHoles(reader, Backend=BACKEND)
        np.testing.assert_array_equal(whole(filled, "Elevation"), photo)
        self.assertFalse(whole(filled, "vtkGhostType").any())

        marked = simple.Calculator(simple.Wavelet(), Function="mag(coords) < 3")
        filled = simple.HalvixFillHoles(marked, Field=["POINTS", "Result"], Backend=BACKEND)
        filled.Mask = ["POINTS", "Result"]
        said = listen_to(filled)
        filled.UpdatePipeline()
        self.assertIn("Field and Mask are both", said.pop())
        filled.Field = ["POINTS", "RTData"]
        self.assertEqual(next(blocks_of(filled)).GetPointData().GetScalars().GetName(), "RTData")

    def formula(self, function):
        grid = simple.Wavelet(WholeExtent=[0, 23, 0, 23, 0, 23])
        return simple.Calculator(grid, Function=function, ResultArrayName="f")

    def test_a_paraboloid_comes_back_with_its_top(self):
        square = "(coordsX - 12)^2 + (coordsY - 11)^2 + (coordsZ - 12)^2"
        holed = self.formula(f"if({square} < 50, -9999, -({square}))")
        filled = simple.HalvixFillHoles(holed, Field=["POINTS", "f"], Backend=BACKEND)
        filled.UseMissingValue, filled.Method = 1, "Biharmonic"
        right = whole(self.formula(f"-({square})"), "f")
        np.testing.assert_allclose(whole(filled, "f"), right, atol=5e-3)

    def test_layers_and_a_barrier_conduct_as_resistors_do(self):
        layers = "if(coordsZ < 12, 1, 100)"
        for function, along, across in (
            (layers, 50.5, 200 / 101),
            (f"if(coordsZ == 5, 1e-8, {layers})", 1211 / 24, 24 / (1e8 + 11.12)),
        ):
            flow = simple.HalvixEffectiveConductivity(self.formula(function), Backend=BACKEND)
            flow.Material, flow.Axis = ["POINTS", "f"], "All"
            found = fetched_table(flow, "EffectiveConductivity")["EffectiveConductivity"]
            np.testing.assert_allclose(found, [along, along, across], rtol=1e-5)

    def test_labels_that_pass_for_conductivities_are_named(self):
        labels = self.formula("if(coordsZ < 12, 85, 170)")
        labels.ResultArrayType = "Unsigned Char"
        flow = simple.HalvixEffectiveConductivity(labels, Material=["POINTS", "f"], Backend=BACKEND)
        said = listen_to(flow)
        flow.UpdatePipeline()
        flow.Labels, flow.Conductivities = [85, 170], [1, 2]
        flow.UpdatePipeline()
        self.assertEqual(["up to 170, which look like labels" in one for one in said], [True])

    @unittest.skipIf(RANKS > 1, "ParaView's imaging filters read past the end of any piece.")
    def test_imaging_filters_take_the_potential_of_labels_and_of_nothing(self):
        labels = self.formula("if(coordsZ < 12, 1, 2)")
        labels.ResultArrayType = "Unsigned Char"
        # A reader announces the bytes, and the potential is float.
        simple.SaveData(str(self.folder / "labels.vti"), labels)
        labels = simple.OpenDataFile(str(self.folder / "labels.vti"))
        labels.UpdatePipeline()
        part = simple.ExtractSubset(labels)
        flow = simple.HalvixEffectiveConductivity(part, Material=["POINTS", "f"], Axis="All")
        flow.Labels, flow.Conductivities, flow.Backend = [1, 2], [1, 2], BACKEND
        flow.UpdatePipeline()
        median = simple.Median(flow, SelectInputScalars=["POINTS", "PotentialX"])
        slope = simple.GradientMagnitude(flow)
        for part.VOI in [0, 23] * 3, [98, 99] * 3, [0, 23] * 3:
            for made in median, slope:
                made.UpdatePipeline()
        self.assertAlmostEqual(median.PointData["PotentialX"].GetRange()[1], 1, delta=0.1)
        self.assertAlmostEqual(slope.PointData["PotentialX"].GetRange()[1], 1 / 24, delta=1e-4)

    def test_blocks_that_adjoin_get_a_warning(self):
        for first, count in (0, 1), (5, 0):
            halves = [
                simple.Wavelet(WholeExtent=[*x, 0, 9, 0, 9], StandardDeviation=99)
                for x in ((-9, 0), (first, 9))
            ]
            flow = simple.HalvixEffectiveConductivity(simple.GroupDatasets(Input=halves))
            flow.Material, flow.Backend = ["POINTS", "RTData"], BACKEND
            said = listen_to(flow)
            flow.UpdatePipeline()
            # Ranks have parts of each block.
            self.assertEqual(["adjoin" in one for one in said], [True] * (count or RANKS > 1))

    def test_the_tortuosity_of_an_electrode(self):
        scan = simple.OpenDataFile(real_volume(self, "electrode64.mhd"))
        scan.UpdatePipeline()
        flow = simple.HalvixEffectiveConductivity(
            scan, Labels=[0], Conductivities=[1], Axis="Z", Backend=BACKEND
        )
        said = listen_to(flow)
        table = fetched_table(flow, "EffectiveConductivity", "Tortuosity", "FluxImbalance")
        self.assertAlmostEqual(table["EffectiveConductivity"][0], 0.20300606, places=7)
        self.assertAlmostEqual(table["Tortuosity"][0], 2.146389, places=5)
        self.assertLess(table["FluxImbalance"][0], 1e-5)
        planes = whole(flow, "Flux")[..., 2].mean(axis=(1, 2), dtype=float)
        length = np.ptp(scan.GetDataInformation().GetBounds()[4:]) * 64 / 63
        np.testing.assert_allclose(-planes * length, 0.20300606, rtol=2e-5)
        self.assertEqual(said, [])
        flow.Labels = [1]
        table = fetched_table(flow, "EffectiveConductivity", "Tortuosity")
        self.assertEqual([*np.ravel([*table.values()])], [0, np.inf])
        self.assertIn("No voxel has the label 1", said.pop())

    @unittest.skipIf(RANKS > 1, "They run in one process.")
    def test_the_examples_on_maps(self):
        file, plane, _, collar = self.geotiff()
        run_example("fill_geotiff", file, self.folder / "map.vti")
        saved = whole(simple.OpenDataFile(str(self.folder / "map.vti")), "Elevation")
        np.testing.assert_array_equal(saved[~collar], plane[~collar])
        axes = {"lat": np.arange(-60.0, 61, 10), "lon": np.arange(0.0, 360, 10)}
        lat, lon = np.meshgrid(*axes.values(), indexing="ij")
        values = np.where((abs(lat) < 25) & (abs(lon - 180) > 150), np.nan, lat)
        file = maps.write_netcdf(self.folder / "world.nc", values, **axes)
        marker = [1e20] if PARAVIEW == (5, 13) else []
        run_example("fill_netcdf", file, "t", self.folder / "world.vtk", *marker)
        saved = whole(simple.OpenDataFile(str(self.folder / "world.vtk")), "t")
        np.testing.assert_allclose(saved, lat, atol=1e-3)

    @unittest.skipIf(RANKS > 1, "It runs in one process.")
    def test_the_example_on_a_scan(self):
        table = self.folder / "pores.csv"
        run_example("tortuosity", real_volume(self, "electrode64.mhd"), table)
        self.assertRegex(table.read_text().splitlines()[3], r'^"Z",0\.203006\d*,0\.4357\d*,2\.1463')


run(Fields)
