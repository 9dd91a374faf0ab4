# SPDX-License-Identifier: BSD-3-Clause
"""Runs the script that is the first argument with ParaView 5.11's own names and colours."""

import json
import runpy
import sys
from pathlib import Path

import paraview
from paraview import servermanager
from support import PARAVIEW

COOL_TO_WARM = [0, 0.231373, 0.298039, 0.752941, 0.5, *[0.865003] * 3]
COOL_TO_WARM += [1, 0.705882, 0.0156863, 0.14902]
COLOURS = {
    "settings": {"ColorPalette": {"BackgroundColor": [0.32, 0.34, 0.43]}},
    "lookup_tables": {"PVLookupTable": {"RGBPoints": COOL_TO_WARM, "ColorSpace": 3}},
}

if PARAVIEW > (5, 11):
    # ParaView warns that this mode is on, and any other warning must still fail the test.
    paraview.logger.addFilter(lambda record: "compatibility mode" not in record.getMessage())
    paraview.compatibility.major, paraview.compatibility.minor = 5, 11
    servermanager.vtkSMSettings.GetInstance().AddCollectionFromString(json.dumps(COLOURS), 1000)

sys.argv = sys.argv[1:]
sys.path.insert(0, str(Path(sys.argv[0]).parent))
runpy.run_path(sys.argv[0], run_name="__main__")
