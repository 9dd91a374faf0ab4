# SPDX-License-Identifier: BSD-3-Clause
"""Compares the plugin of Examples/NewFilter with NumPy, alone or on ranks."""

import unittest

import numpy as np
from paraview import simple
from support import BACKEND, RANKS, fetched, listen_to, report_of, run


def calculated(source, expression, kind="Double"):
    result = simple.PythonCalculator(source, Expression=expression, ArrayName="value")
    # ParaView 5.11 keeps the expression's type. Later ones convert it to this one.
    if "ResultArrayType" in result.ListProperties():
        result.ResultArrayType = kind
    return result


class NewFilter(unittest.TestCase):
    def check(self, source, name, partitions):
        made = simple.Normalize(source, Scalars=name, Backend=BACKEND, Partitions=partitions)
        for upper in (1, 255):
            made.Upper = upper
            _, values, normalized = fetched(made, name, "Normalized")
            low, high = float(np.nanmin(values)), float(np.nanmax(values))
            expected = (values.astype(float) - low) / (high - low) * upper
            np.testing.assert_array_equal(normalized, expected.astype(normalized.dtype))
        self.assertRegex(report_of(made), f"^{BACKEND} .* {partitions} partition")
        self.assertEqual("input kept" in report_of(made), BACKEND == "CUDA")
        return values

    def test_an_image(self):
        self.check(simple.Wavelet(), "RTData", 1)

    def test_integers(self):
        source = calculated(simple.Wavelet(), "RTData.astype('int16')", "Short")
        values = self.check(source, "value", 3)
        self.assertEqual(values.dtype, np.int16)

    def test_blocks_with_nan_share_one_range(self):
        spheres = [simple.Sphere(Radius=radius) for radius in (1, 9)]
        height = "numpy.where(points[:, 0] > 0, numpy.nan, points[:, 1])"
        blocks = simple.GroupDatasets(Input=[calculated(one, height) for one in spheres])
        self.assertTrue(np.isnan(self.check(blocks, "value", 3)).any())

    @unittest.skipIf(RANKS > 1, "The other ranks would print their errors.")
    def test_a_wrong_array_is_named(self):
        for name, message in (("Normals", "has 3 components"), ("Absent", 'array "Absent"')):
            made = simple.Normalize(simple.Sphere(), Scalars=["POINTS", name])
            said = listen_to(made)
            made.UpdatePipeline()
            self.assertIn(message, "".join(said))


run(NewFilter)
