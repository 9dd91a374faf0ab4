# SPDX-License-Identifier: BSD-3-Clause
"""Scripts and states give the same bits in both plugins.

Its arguments are pvpython, and the compiled plugin's folder.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

pvpython, compiled = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:

    def work(plugins, name, *opened):
        command = [pvpython, "--dr", Path(__file__).with_name("work.py"), folder, name, *opened]
        subprocess.run(command, check=True, env={**os.environ, "PV_PLUGIN_PATH": plugins})
        return pickle.loads(Path(folder, name).read_bytes())

    expected = work(compiled, "compiled")
    assert len(expected) == 32
    np.testing.assert_equal(work("", "python"), expected)
    np.testing.assert_equal(work("", "opened in python", "compiled"), expected)
    np.testing.assert_equal(work(compiled, "opened in compiled", "python"), expected)
