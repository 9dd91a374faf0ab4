# SPDX-License-Identifier: BSD-3-Clause
"""Halvix's Python plugin for ParaView. It uses the package halvix that lies beside this file."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

if sys.version_info < (3, 10):  # noqa: UP036
    raise ImportError("Halvix needs Python 3.10, which the downloads have from ParaView 5.12 on.")

# The folder is not put on sys.path, where its other packages could hide ParaView's own.
if "halvix" not in sys.modules:
    _spec = spec_from_file_location(
        "halvix", Path(__file__).resolve().parent / "halvix/__init__.py"
    )
    assert _spec and _spec.loader
    sys.modules["halvix"] = module_from_spec(_spec)
    try:
        _spec.loader.exec_module(sys.modules["halvix"])
    except BaseException:
        del sys.modules["halvix"]
        raise

from halvix import __version__
from halvix._paraview import filter_classes
from halvix._paraview.representation import HalvixSurface  # noqa: F401

paraview_plugin_name = "HalvixPython"
paraview_plugin_version = __version__
globals().update(filter_classes(__name__))
