# SPDX-License-Identifier: BSD-3-Clause
"""Halvix Contour as a pvpython script meets it."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from paraview import servermanager, simple
from support import (
    BACKEND,
    PARAVIEW,
    fetched_triangles,
    listen_to,
    real_volume,
    report_of,
    run,
    size_of,
    wavelet,
)


def contour_of(source, **properties):
    return simple.HalvixContour(Input=source, Backend=BACKEND, **properties)


def wavelet_with(script):
    source = simple.ProgrammableFilter(Input=wavelet())
    source.Script = (
        "import numpy; scalar = numpy.arange(21.0**3); vector = numpy.c_[scalar, scalar]\n"
        "points, cells = output.PointData.append, output.CellData.append\n"
        "active = lambda arrays, name: arrays.SetActiveScalars(name)\n" + script
    )
    source.UpdatePipeline()
    return source


def area_of(source):
    integral = servermanager.Fetch(simple.IntegrateVariables(Input=source))
    return integral.GetCellData().GetArray("Area").GetValue(0)


class ContourInPython(unittest.TestCase):
    def tearDown(self):
        for source in reversed(list(simple.GetSources().values())):
            simple.Delete(source)

    def test_defaults_are_contours(self):
        source = wavelet()
        ours, stock = simple.HalvixContour(Input=source), simple.Contour(Input=source)
        for name in set(stock.ListProperties()) - {"Input", "PointMergeMethod"}:
            self.assertEqual(str(getattr(ours, name)), str(getattr(stock, name)), name)
        self.assertEqual(list(ours.ContourBy), ["POINTS", "RTData"])
        self.assertAlmostEqual(ours.Isosurfaces[0], np.mean(source.PointData["RTData"].GetRange()))
        self.assertEqual((ours.Backend, list(ours.Devices), ours.Partitions), ("Auto", [], 0))
        self.assertEqual((ours.MemoryLimit, ours.KeepOnDevice, ours.MissingValue), (0, 1, -9999))

    def test_the_default_array_is_the_same_in_every_paraview(self):
        # In ParaView 6, Contour also offers derived arrays, and may start with one.
        for script, derived in {
            "points(vector, 'B'); points(scalar, 'p')": "B_Magnitude",
            "points(scalar, 'p'); cells(scalar[:8000], 'a'); active(output.CellData, 'a')": "a",
            "points(scalar, 'p'); cells(scalar[:8000], 'a')": "p",
            "points(scalar, 'a'); points(scalar, 'p'); active(output.PointData, 'p')": "p",
        }.items():
            with self.subTest(script):
                source = wavelet_with(script)
                expected = derived if PARAVIEW >= (6, 0) else "p"
                self.assertEqual(list(simple.Contour(source).ContourBy), ["POINTS", expected])
                simple.SetActiveSource(source)
                self.assertEqual(list(simple.HalvixContour(source).ContourBy), ["POINTS", "p"])

    def test_the_arrays_that_paraview_derives_can_be_chosen(self):
        source = wavelet_with("points(vector, 'B'); cells(scalar[:8000], 'a')")
        for name in ("B_Magnitude", "B_X", "a"):
            with self.subTest(name):
                settings = {"ContourBy": ["POINTS", name], "Isosurfaces": [4000.3]}
                size = size_of(contour_of(source, **settings))
                self.assertGreater(size[1], 0)
                self.assertEqual(size, size_of(simple.Contour(Input=source, **settings)))

    def test_fast_mode_is_accepted_and_changes_nothing(self):
        contour = contour_of(wavelet(), Isosurfaces=[157])
        self.assertEqual(contour.FastMode, 0)
        expected = fetched_triangles(contour)
        contour.FastMode = 1
        self.assertIn("FastMode: 1", str(contour.GetClientSideObject()))
        np.testing.assert_array_equal(fetched_triangles(contour), expected)

    def test_the_settings_for_hypertree_grids_are_contours(self):
        tree = simple.HyperTreeGridRandom(Dimensions=[3, 3, 3], MaxDepth=2)
        tree.UpdatePipeline()
        settings = {"Input": tree, "ContourBy": ["CELLS", "Depth"], "Isosurfaces": [1.5]}
        contour = simple.HalvixContour(**settings)
        self.assertEqual(contour.Contourstrategy3D, "Use Voxels")
        self.assertEqual(contour.ReduceOutputMemoryUsage, 0)
        by_voxels = size_of(contour)
        self.assertGreater(by_voxels[1], 0)

        settings.update(Contourstrategy3D="Use Decomposed Polyhedra", ReduceOutputMemoryUsage=1)
        contour = simple.HalvixContour(**settings)
        said = listen_to(contour)
        size = size_of(contour)
        self.assertEqual(contour.PointData["Depth"].GetRange(), (1.5, 1.5))
        if PARAVIEW >= (5, 13):
            self.assertEqual(size, size_of(simple.Contour(**settings)))
            self.assertNotEqual(size, by_voxels)
            self.assertEqual(said, [])
        elif PARAVIEW < (5, 12):
            self.assertEqual(size, by_voxels)
            self.assertIn("so it uses voxels", "".join(said))

    def test_wide_connectivity_lets_subdivision_work(self):
        contour = contour_of(wavelet(), Isosurfaces=[157], WideConnectivity=1)
        self.assertEqual(size_of(simple.LoopSubdivision(Input=contour))[1], 4 * 5504)

    def test_a_traced_contour_script_runs_with_the_name_swapped(self):
        def script(make):
            contour = make(registrationName="Contour1", Input=wavelet())
            contour.ContourBy = ["POINTS", "RTData"]
            contour.ComputeGradients = 1
            contour.OutputPointsPrecision = "Same as input"
            contour.GenerateTriangles = 1
            contour.Isosurfaces = [120.25, 200.5]
            contour.PointMergeMethod = "Uniform Binning"
            contour.PointMergeMethod.Divisions = [50, 50, 50]
            return size_of(contour), sorted(contour.PointData.keys()), round(area_of(contour), 1)

        self.assertEqual(script(simple.HalvixContour), script(simple.Contour))

    def test_a_new_isovalue_reuses_the_input(self):
        contour = contour_of(wavelet(), Isosurfaces=[157])
        self.assertEqual(size_of(contour)[1], 5504)
        contour.Isosurfaces = [200]
        self.assertLess(size_of(contour)[1], 5504)
        self.assertTrue(report_of(contour).startswith(BACKEND))
        self.assertIn("input kept", report_of(contour))

    def test_a_group_is_reused_until_a_block_changes(self):
        source = wavelet()
        contour = contour_of(simple.GroupDatasets(Input=[source, wavelet()]), ContourBy="RTData")
        for isovalue in (200, 157):
            contour.Isosurfaces = [isovalue]
            self.assertEqual("input kept" in report_of(contour), isovalue == 157)
        source.Maximum = 100
        self.assertNotIn("input kept", report_of(contour))
        self.assertEqual(size_of(contour)[1], 5504)

    def test_the_head_scan_is_the_same_in_any_number_of_partitions(self):
        head = simple.NrrdReader(FileName=real_volume(self, "headsq/quarter.nhdr"))
        head.UpdatePipeline()
        contour = contour_of(head, Isosurfaces=[500.5])
        whole = fetched_triangles(contour, "Normals")
        for partitions in (1, 2, 3, 7):
            contour.Partitions = partitions
            self.assertEqual(size_of(contour), (29051, 57686))
            self.assertRegex(report_of(contour), rf"^{BACKEND} \(.*\), {partitions} partition")
            np.testing.assert_array_equal(fetched_triangles(contour, "Normals"), whole)

    def test_the_default_isovalue_follows_the_component(self):
        source = simple.Calculator(Input=wavelet(), Function="RTData*iHat + (coordsZ + 3)*jHat")
        source.UpdatePipeline()
        contour = contour_of(source, ContourBy=["POINTS", "Result"], Component=1)
        self.assertEqual(list(contour.Isosurfaces), [3])
        self.assertAlmostEqual(area_of(contour), 400)

    def test_a_cell_array_is_offered_and_averaged(self):
        cells = simple.PointDatatoCellData(Input=wavelet())
        cells.UpdatePipeline()
        contour = contour_of(cells, Isosurfaces=[157.3])
        self.assertEqual(list(contour.ContourBy), ["CELLS", "RTData"])
        points = simple.CellDatatoPointData(Input=cells)
        stock = simple.Contour(Input=points, ContourBy=["POINTS", "RTData"], Isosurfaces=[157.3])
        self.assertEqual(size_of(contour), size_of(stock))

    def test_each_step_of_a_series_gives_its_own_surface(self):
        with tempfile.TemporaryDirectory() as folder:
            files = [str(Path(folder, f"step{step}.vtk")) for step in range(3)]
            expected = []
            for step, file in enumerate(files):
                source = simple.Wavelet(Maximum=200 + 50 * step)
                simple.SaveData(file, source)
                expected.append(size_of(contour_of(source, ContourBy="RTData", Isosurfaces=[157])))
            series = simple.LegacyVTKReader(FileNames=files)
            contour = contour_of(series, ContourBy="RTData", Isosurfaces=[157])
            self.assertEqual(len(set(expected)), 3)
            for step in (0, 2, 1, 1, 0):
                self.assertEqual(size_of(contour, step), expected[step])

    def test_the_isovalue_is_animatable(self):
        contour = contour_of(wavelet())
        track = simple.GetAnimationTrack("ContourValues", index=0, proxy=contour)
        track.KeyFrames = [
            simple.CompositeKeyFrame(KeyTime=0, KeyValues=[57]),
            simple.CompositeKeyFrame(KeyTime=1, KeyValues=[257]),
        ]
        simple.GetAnimationScene().AnimationTime = 0.5
        self.assertEqual(size_of(contour)[1], 5504)

    def test_groups_and_unstructured_data_work(self):
        source = wavelet()
        group = simple.GroupDatasets(Input=[source, simple.Tetrahedralize(Input=source)])
        settings = {"Input": group, "ContourBy": "RTData", "Isosurfaces": [157.3]}
        contour = simple.HalvixContour(**settings)
        self.assertEqual(size_of(contour), size_of(simple.Contour(**settings)))

    def test_an_error_empties_the_output_and_the_next_update_works(self):
        contour = contour_of(wavelet(), Isosurfaces=[157])
        errors = []

        def collect(_caller, _event, message):
            errors.append(message)

        collect.CallDataType = "string0"
        contour.GetClientSideObject().AddObserver("ErrorEvent", collect)
        contour.Devices = [-1]
        self.assertEqual(size_of(contour), (0, 0))
        self.assertEqual(len(errors), 1)
        self.assertIn("Devices holds -1", errors[0])
        contour.Devices = []
        self.assertEqual(size_of(contour)[1], 5504)


run(ContourInPython)
