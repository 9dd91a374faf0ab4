# SPDX-License-Identifier: BSD-3-Clause
"""Every filter from a client, on the local pvserver whose port is the argument."""

import sys
import unittest

import numpy as np
import settings
from paraview import simple
from support import BACKEND, report_of, run, size_of


def ranges_of(name):
    """They do not depend on the number of ranks, whereas counts do."""
    source = simple.FindSource(name)
    source.UpdatePipeline()
    ranges = {"bounds": source.GetDataInformation().GetBounds()}
    for array in source.PointData.values():
        if not array.Name.startswith(("Owner", "vtkGhost")):
            ranges[array.Name] = array.GetRange(0)
    return ranges


class OnServer(unittest.TestCase):
    def test_the_client_gets_what_it_would_compute_itself(self):
        settings.build()
        expected = {name: ranges_of(name) for name in settings.FILTERS}
        simple.Disconnect()

        self.assertTrue(simple.Connect("127.0.0.1", int(sys.argv[1])).IsRemote())
        self.addCleanup(simple.Disconnect)
        settings.build()
        for name, ranges in expected.items():
            with self.subTest(name):
                self.assertTrue(report_of(simple.FindSource(name)).startswith(BACKEND))
                self.assertEqual(ranges_of(name).keys(), ranges.keys())
                # Decimate keeps the seams between ranks, and so other points.
                rtol = 0.2 if name == "HalvixDecimate" else 1e-7
                for array, found in ranges_of(name).items():
                    np.testing.assert_allclose(found, ranges[array], rtol, 1e-6, err_msg=array)

        contour = simple.HalvixContour(simple.Wavelet(), Backend=BACKEND)
        for copies in (1, 2):
            contour.Isosurfaces = [157] * copies
            self.assertEqual(size_of(contour)[1], copies * 5504)


run(OnServer)
