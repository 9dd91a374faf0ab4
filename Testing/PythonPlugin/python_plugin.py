# SPDX-License-Identifier: BSD-3-Clause
"""Loads the Python plugin from the folder HALVIX_PYTHON_PLUGIN, beside the ParaView tests."""

import os
import sys
import unittest
from pathlib import Path

from paraview import simple

PARAVIEW_TESTS = Path(__file__).resolve().parents[1] / "ParaView"
LEFT_OUT = ["HalvixParticleGhosts", "HalvixGhostExchange"]
sys.path.append(str(PARAVIEW_TESTS))


def left_out(*_arguments, **_properties):
    raise unittest.SkipTest("The Python plugin has no filters for ghosts.")


def load():
    assert not hasattr(simple, "HalvixContour"), "The compiled plugin is present."
    file = Path(os.environ["HALVIX_PYTHON_PLUGIN"], "halvix_paraview.py")
    simple.LoadPlugin(str(file), ns=vars(simple))
    for name in LEFT_OUT:
        setattr(simple, name, left_out)
