# SPDX-License-Identifier: BSD-3-Clause
"""A state that shows Halvix Surface gives the same picture in the Python plugin.

It starts with the compiled plugin, and its argument is pvpython. It then runs itself without that
plugin, with the state's folder as a second argument.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import python_plugin
from drawing import BACKGROUND, contour_of, new_view, picture_of, show
from paraview import simple


def save(folder):
    view = new_view()
    show(contour_of(simple.Wavelet(), 150), view)
    np.save(folder / "picture.npy", picture_of(view))
    simple.SaveState(str(folder / "state.pvsm"))


def check(folder):
    python_plugin.load()
    simple.LoadState(str(folder / "state.pvsm"))
    (view,) = simple.GetRenderViews()
    contour = simple.FindSource("HalvixContour1")
    assert simple.GetDisplayProperties(contour, view).Representation == "Halvix Surface"
    picture = picture_of(view)
    assert (picture != BACKGROUND).any()
    np.testing.assert_equal(picture, np.load(folder / "picture.npy"))
    assert simple.Show(contour_of(simple.Wavelet(), 150), view).Representation == "Surface"


if len(sys.argv) > 2:
    check(Path(sys.argv[2]))
else:
    with tempfile.TemporaryDirectory() as made:
        save(Path(made))
        command = [sys.argv[1], "--dr", __file__, sys.argv[1], made]
        subprocess.run(command, check=True, env={**os.environ, "PV_PLUGIN_PATH": ""})
