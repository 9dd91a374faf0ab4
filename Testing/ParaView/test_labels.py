# SPDX-License-Identifier: BSD-3-Clause
"""Halvix Label Surfaces, alone or on ranks."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from paraview import servermanager, simple
from support import (
    BACKEND,
    RANKS,
    assert_same_picture,
    blocks_of,
    fetched_table,
    listen_to,
    real_volume,
    run,
    run_example,
    size_of,
    wavelet,
)
from vtkmodules.util.numpy_support import vtk_to_numpy

ROOT = Path(__file__).resolve().parents[2]


def table_of(source):
    columns = fetched_table(source, "Label", "Voxels", "Volume", "Area")
    return {name: column.tolist() for name, column in columns.items()}


def volumes_of(surfaces):
    """What each label's triangles enclose, by the divergence theorem."""
    volumes = {}
    for block in blocks_of(surfaces):
        faces = vtk_to_numpy(block.GetPolys().GetConnectivityArray()).reshape(-1, 3)
        cones = np.linalg.det(vtk_to_numpy(block.GetPoints().GetData())[faces].astype(float)) / 6
        behind, before = vtk_to_numpy(block.GetCellData().GetArray("BoundaryLabels")).T
        for label in np.unique(behind).tolist() + np.setdiff1d(before, behind).tolist():
            own = cones[behind == label].sum() - cones[before == label].sum()
            volumes[label] = volumes.get(label, 0) + own
    return volumes


class Labels(unittest.TestCase):
    def setUp(self):
        simple.ResetSession()

    def test_the_phases_of_an_electrode(self):
        scan = simple.OpenDataFile(real_volume(self, "electrode64.mhd"))
        scan.UpdatePipeline()
        surfaces = simple.HalvixLabelSurfaces(scan, Iterations=0, Backend=BACKEND)
        said = listen_to(surfaces)
        table = table_of(surfaces)
        self.assertEqual(table["Label"], [85, 170])
        self.assertEqual([table["Voxels"], table["Volume"]], [[111747, 36173]] * 2)
        surfaces.Iterations = 16
        smoothed, found = table_of(surfaces)["Volume"], volumes_of(surfaces)
        np.testing.assert_allclose([found[85], found[170]], smoothed, rtol=1e-5)
        # The second phase is only a few voxels thick.
        np.testing.assert_array_less(np.abs(np.divide(smoothed, table["Volume"]) - 1), [0.02, 0.1])
        self.assertEqual(said, [])

    @unittest.skipIf(RANKS > 1, "It runs in one process.")
    def test_the_example_measures_and_draws_the_phases(self):
        with tempfile.TemporaryDirectory() as folder:
            picture = str(Path(folder, "phases.png"))
            found = run_example("electrode_phases", real_volume(self, "electrode64.mhd"), picture)
            assert_same_picture(self, picture, str(ROOT / "docs/pictures/electrode_phases.png"))
        self.assertEqual(found["shares"], {85: 111747 / 64**3, 170: 36173 / 64**3})

    def test_a_value_is_a_voxel_on_points_and_on_cells(self):
        on_cells = simple.PointDatatoCellData(wavelet())
        for source, where, side in ((wavelet(), "Point Data", 21), (on_cells, "Cell Data", 20)):
            labels = simple.Calculator(source, AttributeType=where, Function="1 + (RTData > 150)")
            labels.UpdatePipeline()
            choice = ["POINTS" if side == 21 else "CELLS", "Result"]
            surfaces = simple.HalvixLabelSurfaces(labels, LabelArray=choice, Backend=BACKEND)
            table, found = table_of(surfaces), volumes_of(surfaces)
            self.assertEqual(np.sum(table["Voxels"]), side**3)
            np.testing.assert_allclose([found[1], found[2]], table["Volume"], rtol=1e-5)
            surfaces.Iterations = 0
            size_of(surfaces)
            self.assertEqual(surfaces.GetDataInformation().GetBounds(), (-side / 2, side / 2) * 3)

    def test_an_array_is_taken_where_it_lies(self):
        on_cells = simple.PointDatatoCellData(wavelet())
        for source, where, side in ((wavelet(), "Point Data", 21), (on_cells, "Cell Data", 20)):
            labels = simple.Calculator(
                source, AttributeType=where, Function="8 + 48 * (RTData > 150)"
            )
            labels.UpdatePipeline()
            choice = ["CELLS" if side == 21 else "POINTS", "Result"]
            table = table_of(simple.HalvixLabelSurfaces(labels, LabelArray=choice, Backend=BACKEND))
            self.assertEqual((table["Label"], np.sum(table["Voxels"])), ([8, 56], side**3))

    @unittest.skipIf(RANKS > 1, "Only the first rank's messages can be heard.")
    def test_a_component_is_not_averaged(self):
        labels = simple.Calculator(wavelet(), Function="floor(RTData / 100) * iHat")
        labels.UpdatePipeline()
        surfaces = simple.HalvixLabelSurfaces(
            labels, LabelArray=["CELLS", "Result_X"], Backend=BACKEND
        )
        said = listen_to(surfaces)
        self.assertEqual(size_of(surfaces), (0, 0))
        self.assertIn("among the point arrays", said[0])
        surfaces.LabelArray = ["POINTS", "Result_X"]
        self.assertEqual(table_of(surfaces)["Label"], [1, 2])

    def test_the_pieces_of_a_block_give_the_whole(self):
        on_cells = simple.PointDatatoCellData(wavelet())
        for source, where in ((wavelet(), "Point Data"), (on_cells, "Cell Data")):
            labels = simple.Calculator(source, AttributeType=where, Function="floor(RTData / 100)")
            labels.UpdatePipeline()
            choice = {"LabelArray": ["POINTS" if where == "Point Data" else "CELLS", "Result"]}
            expected = table_of(simple.HalvixLabelSurfaces(labels, **choice, Backend=BACKEND))
            group = simple.GroupDatasets(Input=[labels])
            surfaces = simple.HalvixLabelSurfaces(group, **choice, Backend=BACKEND)
            said = listen_to(surfaces)
            self.assertEqual((table_of(surfaces), said), (expected, []))

    def test_refined_cells_count_once(self):
        levels = simple.AMRGaussianPulseSource()
        labels = simple.Calculator(levels, AttributeType="Cell Data", Function="2")
        labels.UpdatePipeline()
        surfaces = simple.HalvixLabelSurfaces(
            labels, LabelArray=["CELLS", "Result"], Iterations=0, Backend=BACKEND
        )
        said = listen_to(surfaces)
        self.assertEqual(table_of(surfaces)["Volume"], [2.5**3])
        self.assertIn("continues from one block", said[0])

    @unittest.skipIf(RANKS > 1, "Only the first rank's messages can be heard.")
    def test_a_label_that_a_double_cannot_name_is_refused_and_leaves_one_block(self):
        labels = simple.Calculator(wavelet(), Function="2^60")
        labels.UpdatePipeline()
        for setting in ({"Labels": [2**60 + 1]}, {"Background": 2**53 + 1}):
            surfaces = simple.HalvixLabelSurfaces(
                labels, SplitByLabel=1, **setting, Backend=BACKEND
            )
            said = listen_to(surfaces)
            self.assertEqual(size_of(surfaces), (0, 0))
            self.assertIn("does not name one label", said[0])
            blocks = surfaces.GetClientSideObject().GetOutputDataObject(0)
            self.assertEqual(blocks.GetNumberOfBlocks(), 1)

    def test_each_label_gets_a_named_block(self):
        labels = simple.Calculator(wavelet(), Function="floor(RTData / 100)")
        labels.UpdatePipeline()
        surfaces = simple.HalvixLabelSurfaces(labels, SplitByLabel=1, Backend=BACKEND)
        volumes = table_of(surfaces)["Volume"]
        blocks = servermanager.Fetch(surfaces, 0)
        self.assertEqual(blocks.GetMetaData(1).Get(blocks.NAME()), "Label 2")
        one = simple.ExtractBlock(surfaces, Selectors=["/Root/Label2"])
        self.assertAlmostEqual(volumes_of(one)[2] / volumes[1], 1, delta=1e-5)

    @unittest.skipIf(RANKS > 1, "Only the first rank's messages can be heard.")
    def test_a_measured_field_is_refused(self):
        surfaces = simple.HalvixLabelSurfaces(wavelet(), Backend=BACKEND)
        said = listen_to(surfaces)
        self.assertEqual(size_of(surfaces), (0, 0))
        self.assertIn("no whole number", said[0])


run(Labels)
