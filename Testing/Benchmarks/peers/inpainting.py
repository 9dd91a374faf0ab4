# SPDX-License-Identifier: BSD-3-Clause
"""scikit-image's biharmonic inpainting of the scene "holes". The argument is the size."""

import importlib
import sys
import time

from generated import holes
from timing import report


def main() -> None:
    field, missing = holes(int(sys.argv[1]))
    inpaint = importlib.import_module("skimage.restoration").inpaint_biharmonic
    # One run has to do.
    start = time.perf_counter()
    inpaint(field * ~missing, missing)
    version = importlib.import_module("skimage").__version__
    milliseconds = 1e3 * (time.perf_counter() - start)
    report([milliseconds] * 2, f"scikit-image {version}", result=float(missing.sum()))


main()
