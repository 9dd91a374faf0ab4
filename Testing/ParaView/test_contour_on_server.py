"""Halvix Contour from a client, on the local pvserver whose port is the argument."""

import sys
import unittest

from paraview import simple
from support import BACKEND, report_of, run, size_of, wavelet


class ContourOnServer(unittest.TestCase):
    def test_the_client_gets_surfaces(self):
        self.assertTrue(simple.Connect("127.0.0.1", int(sys.argv[1])).IsRemote())
        self.addCleanup(simple.Disconnect)
        contour = simple.HalvixContour(Input=wavelet(), Backend=BACKEND, Isosurfaces=[157])
        self.assertEqual(size_of(contour)[1], 5504)
        self.assertTrue(report_of(contour).startswith(BACKEND))
        contour.Isosurfaces = [157, 157]
        self.assertEqual(size_of(contour)[1], 2 * 5504)


run(ContourOnServer)
