# SPDX-License-Identifier: BSD-3-Clause
"""Outputs outlive their filters, their session and the start of the program's exit."""

import gc
import os
import unittest

import numpy as np
import settings
from paraview import simple
from support import BACKEND, columns_of, run, size_of
from vtkmodules.vtkCommonCore import vtkLogger
from vtkmodules.vtkCommonDataModel import vtkCompositeDataSet

# These are still here when pvpython quits, which must then end well.
HELD = []


def hold_outputs():
    settings.build()
    settings.results()
    blocks = []
    for name in settings.FILTERS:
        output = simple.FindSource(name).GetClientSideObject().GetOutputDataObject(0)
        block = output.GetPartition(0) if isinstance(output, vtkCompositeDataSet) else output
        blocks.append(block.NewInstance())
        blocks[-1].ShallowCopy(block)
    HELD.extend(blocks)
    return blocks


def values_of(blocks):
    return [columns_of(block, range(block.GetPointData().GetNumberOfArrays())) for block in blocks]


class Lifetime(unittest.TestCase):
    def setUp(self):
        simple.ResetSession()

    def test_outputs_stay_when_their_filters_and_then_the_session_go(self):
        blocks = hold_outputs()
        expected = values_of(blocks)
        for name in reversed(settings.FILTERS):
            simple.Delete(simple.FindSource(name))
        simple.ResetSession()
        gc.collect()
        # New results would take their memory, if it had been given back.
        simple.HalvixContour(simple.Wavelet(), Isosurfaces=[99], Backend=BACKEND).UpdatePipeline()
        np.testing.assert_equal(values_of(blocks), expected)

    def test_the_child_of_a_fork_reads_the_outputs(self):
        blocks = hold_outputs()
        expected = repr(values_of(blocks))
        if (child := os.fork()) == 0:
            os._exit(repr(values_of(blocks)) != expected)
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_median_survives_an_error_upstream(self):
        relaxed = simple.HalvixFieldRelaxation(simple.Wavelet(), Backend=BACKEND)
        relaxed.UpdatePipeline()
        median = simple.Median(relaxed)
        expected = size_of(median)
        relaxed.Tolerance = -1
        vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
        median.UpdatePipeline()
        vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_INFO)
        self.assertNotEqual(relaxed.GetClientSideObject().GetErrorCode(), 0)
        relaxed.Tolerance = 1e-6
        self.assertEqual(size_of(median), expected)


run(Lifetime)
simple.ResetSession()
hold_outputs()
