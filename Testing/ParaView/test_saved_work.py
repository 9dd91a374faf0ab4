# SPDX-License-Identifier: BSD-3-Clause
"""State files and traces bring every filter back, with its settings and its result."""

import tempfile
import unittest
from pathlib import Path
from unittest import mock

import settings
from paraview import servermanager, simple, smstate, smtrace
from support import BACKEND, PARAVIEW, RANKS, run

RELEASED_STATES = sorted(Path(__file__).with_name("States").glob("*.pvsm"))


def load_state(file):
    if PARAVIEW >= (6, 0) and RANKS > 1:
        # With or without Halvix, this pvbatch hangs if only its first rank reads the file.
        simple.LoadState(str(file), location=servermanager.vtkPVSession.DATA_SERVER)
    else:
        simple.LoadState(str(file))


def apply_as_the_panel_does(proxy, values):
    change = smtrace.PropertiesModified(proxy.SMProxy)
    settings.set_directly(proxy, values)
    change.finalize()


class SavedWork(unittest.TestCase):
    def setUp(self):
        simple.ResetSession()
        settings.build()
        self.expected = settings.results()

    def assert_replays(self, script):
        simple.ResetSession()
        exec(script, {})
        settings.assert_restored(self, self.expected)

    def test_a_state_file_opens(self):
        with tempfile.TemporaryDirectory() as folder:
            simple.SaveState(str(Path(folder, "state.pvsm")))
            simple.ResetSession()
            load_state(Path(folder, "state.pvsm"))
        settings.assert_restored(self, self.expected)

    # These properties are newer than the states, which must leave them off.
    @mock.patch.dict(
        settings.FILTERS["HalvixContour"][1], InsideOut=0, AvoidSamples=0, JoinBlocks=0
    )
    def test_the_state_files_of_all_releases_open(self):
        newer = {
            "HalvixClusters",
            "HalvixDenoise",
            "HalvixOutliers",
            "HalvixPointNormals",
            "HalvixNeighbors",
            "HalvixEffectiveConductivity",
            "HalvixFillHoles",
            "HalvixGradient",
            "HalvixLabelSurfaces",
            "HalvixSurfaceParts",
            "HalvixSmoothSurface",
            "HalvixDecimate",
        }
        released = {name: both for name, both in settings.FILTERS.items() if name not in newer}
        self.enterContext(mock.patch.dict(settings.FILTERS, released, clear=True))
        self.setUp()
        self.assertTrue(RELEASED_STATES)
        for state in RELEASED_STATES:
            simple.ResetSession()
            load_state(state)
            for name in settings.FILTERS:
                self.assertEqual(simple.FindSource(name).Backend, "CPU")
                simple.FindSource(name).Backend = BACKEND
            settings.assert_restored(self, self.expected)

    @unittest.skipIf(RANKS > 1, "Ranks add nothing.")
    def test_a_python_state_replays(self):
        self.assert_replays(smstate.get_state())

    @unittest.skipIf(RANKS > 1, "Ranks add nothing.")
    def test_a_trace_replays(self):
        simple.ResetSession()
        smtrace.start_trace()
        settings.build(apply_as_the_panel_does)
        self.assert_replays(smtrace.stop_trace())


run(SavedWork)
