# SPDX-License-Identifier: BSD-3-Clause
"""Runs the compiled plugin's own tests on the Python plugin."""

import runpy
import sys
import unittest

import python_plugin
import support

SUITES = [
    "contour",
    "fields",
    "labels",
    "meshes",
    "no_data",
    "particle_analysis",
    "particles",
    "pipelines",
    "relaxation",
    "scans",
    "smoother",
    "surfaces",
    "warnings",
]

# These differ as docs/python-plugin.md says.
DIFFERENT = {
    "test_a_grid_is_handed_to_its_contour_past_the_post_filter",
    "test_a_likely_marker_is_named_and_huge_data_is_not",
    "test_an_array_that_an_output_replaces_is_named",
    "test_data_information_reads_no_array",
    "test_fast_mode_is_accepted_and_changes_nothing",
    "test_the_default_array_is_the_same_in_every_paraview",
    "test_the_settings_for_hypertree_grids_are_contours",
    "test_the_default_array_is_of_the_input_and_not_of_the_active_source",
    "test_the_default_array_is_of_the_port_that_is_connected",
    "test_the_default_isovalue_lies_among_the_data",
}

python_plugin.load()
cases = []
support.run = cases.append
for suite in SUITES:
    runpy.run_path(str(python_plugin.PARAVIEW_TESTS / f"test_{suite}.py"))
tests = [
    case(name)
    for case in cases
    for name in unittest.defaultTestLoader.getTestCaseNames(case)
    if name not in DIFFERENT
]
result = unittest.TextTestRunner(verbosity=2).run(unittest.TestSuite(tests))
if not result.wasSuccessful() or result.testsRun - len(result.skipped) < 30:
    sys.exit(1)
