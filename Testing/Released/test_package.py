# SPDX-License-Identifier: BSD-3-Clause
"""A release's uses of the package give what they gave, and its classes keep their defaults."""

import importlib.util
import runpy
import unittest

import halvix
from records import Case, describe_class, load, run

CLASSES = {keys[0] for keys in load("classes")}


class Package(Case):
    def test_the_classes_keep_their_members_and_defaults(self) -> None:
        self.assertLessEqual(CLASSES, set(halvix.__all__))
        classes = {name: describe_class(getattr(halvix, name)) for name in CLASSES}
        self.assert_as_recorded("classes", classes)

    def test_the_filters_give_the_recorded_outputs(self) -> None:
        self.assert_outputs("outputs", runpy.run_path("use_package.py")["outputs"]())

    @unittest.skipUnless(importlib.util.find_spec("pyvista"), "This Python has no PyVista.")
    def test_the_pyvista_example_runs(self) -> None:
        example = runpy.run_path("Examples/with_pyvista.py")
        self.assertEqual(example["surface"].n_cells, 5504)
        self.assertLess(example["after"], example["before"] / 2)


run(Package)
