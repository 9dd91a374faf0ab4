# SPDX-License-Identifier: BSD-3-Clause
"""Halvix Field Relaxation in pvpython, against SciPy."""

import unittest

import numpy as np
import scipy.ndimage
from paraview import simple
from relaxing import (
    discs,
    figure_of,
    image_of,
    output_of,
    relaxation_of,
    solved_directly,
    values_of,
)
from support import BACKEND, real_volume, report_of, run, wavelet

OPTIONAL_ARRAYS = ("Source", "Conductivity", "Coefficients", "Mask", "Domain")


class Relaxation(unittest.TestCase):
    def tearDown(self):
        simple.ResetSession()

    def assert_converged_to(self, relaxation, expected, name="u"):
        error = np.abs(values_of(relaxation, name) - expected).max() / np.ptp(expected)
        self.assertLess(error, 1e-4)
        self.assertEqual(figure_of(relaxation, "Converged"), 1)
        return error

    def test_the_defaults_are_those_of_the_manual(self):
        relaxation = simple.HalvixFieldRelaxation(Input=wavelet())
        defaults = {
            "Equation": "Diffusion",
            "Fixed": "Automatic",
            "UseMissingValue": 0,
            "MissingValue": -9999,
            "KeepOpenGaps": 0,
            "GenerateFilledMask": 0,
            "Periodic": [0, 0, 0],
            "Method": "Automatic",
            "Weight": 1,
            "MaximumIterations": 1000,
            "Tolerance": 1e-6,
            "Decomposition": "Automatic",
            "Field": ["POINTS", "RTData"],
        }
        for name, value in defaults.items():
            self.assertEqual(getattr(relaxation, name), value, name)
        for name in OPTIONAL_ARRAYS:
            self.assertEqual(getattr(relaxation, name)[1], "None", name)

        given = values_of(relaxation.Input, "RTData")
        interior = scipy.ndimage.binary_erosion(np.ones(given.shape))
        self.assert_converged_to(relaxation, solved_directly(given, interior), "RTData")

    def test_random_problems_get_the_direct_solution(self):
        shapes = [(1, 150, 131), (90, 1, 77), (19, 23, 29), (3, 120, 40)]
        for seed in range(12):
            random = np.random.default_rng(seed)
            shape = shapes[seed % 4]
            real = (np.float32, np.float64)[seed // 4 % 2]
            u, f = random.uniform(-1, 1, (2, *shape)).astype(real)
            k = (1e6 ** random.uniform(size=shape).round(seed % 3)).astype(real)
            mask = random.uniform(size=shape) < 0.002
            regions, _ = scipy.ndimage.label(random.uniform(size=shape) < 0.8)
            inside = np.isin(regions, regions[mask]) & (regions > 0)
            spacing, periodic = 10 ** random.uniform(size=3), random.integers(2, size=3).tolist()
            arrays = {"f": f, "k": k, "mask": mask.astype("i2"), "inside": inside.astype("u1")}
            relaxation = relaxation_of(
                image_of(spacing, u=u, **arrays),
                Source="f",
                Conductivity="k",
                Mask="mask",
                Domain="inside",
                Periodic=periodic,
                Partitions=1 + seed % 5,
            )
            with self.subTest(seed=seed):
                self.assert_converged_to(
                    relaxation, solved_directly(u, inside & ~mask, spacing, k, f, inside, periodic)
                )

    def test_inclusions_of_a_million_to_one_get_the_direct_solution(self):
        shape = (1, 256, 256)
        y, x = np.indices(shape)[1:] / 40
        holes = discs(shape, 50, seed=1)
        u = np.where(holes, np.nan, np.sin(x) * np.cos(y)).astype(np.float32)
        patches = np.random.default_rng(2).choice([1, 1e6], (1, 32, 32))
        k = np.kron(patches, np.ones((1, 8, 8))).astype(np.float32)
        relaxation = relaxation_of(image_of(u=u, k=k), Conductivity="k")
        self.assert_converged_to(relaxation, solved_directly(u, holes, k=k))
        self.assertLessEqual(figure_of(relaxation, "Iterations"), 20)

    def test_the_holes_of_sainte_helens_get_the_direct_solution(self):
        reader = simple.OpenDataFile(real_volume(self, "SainteHelens.dem"))
        heights, spacing = values_of(reader, "Elevation"), output_of(reader).GetSpacing()
        holes = discs(heights.shape, 25, seed=3)
        model = image_of(spacing, u=np.where(holes, np.float32(-9999), heights))
        relaxation = relaxation_of(model, UseMissingValue=1, GenerateFilledMask=1)
        error = self.assert_converged_to(relaxation, solved_directly(heights, holes, spacing))
        print(f"{holes.sum()} filled to {error:.1e} of the range on {report_of(relaxation)}")
        np.testing.assert_array_equal(values_of(relaxation, "u")[~holes], heights[~holes])
        np.testing.assert_array_equal(values_of(relaxation, "Filled"), holes)

    def test_a_stencil_is_swept_as_numpy_does_with_the_same_bits_for_any_split(self):
        random = np.random.default_rng(4)
        a = random.uniform(-1, 1, (1, 300, 257, 5)).astype(np.float32)
        a[..., 2] = 4
        u, f = random.uniform(size=(2, 1, 300, 257)).astype(np.float32)
        relaxation = relaxation_of(
            image_of(u=u, f=f, a=a),
            Equation="Stencil",
            Coefficients="a",
            Source="f",
            Weight=0.1,
            MaximumIterations=77,
            Tolerance=0,
        )
        expected = u[0].astype(float)
        for _ in range(77):
            x = np.pad(expected, 1)
            around = np.dstack([x[:-2, 1:-1], x[1:-1, :-2], expected, x[1:-1, 2:], x[2:, 1:-1]])
            expected = expected + 0.1 * (f[0] - (a[0] * around).sum(axis=2)) / 4
        whole = values_of(relaxation, "u").copy()
        np.testing.assert_allclose(whole[0], expected, atol=1e-5)
        for relaxation.Decomposition in ("Slabs", "Blocks"):
            for partitions in (2, 3, 4, 6):
                relaxation.Partitions = partitions
                self.assertEqual(values_of(relaxation, "u").tobytes(), whole.tobytes())
                self.assertRegex(report_of(relaxation), f"^{BACKEND} .* {partitions} partitions")

    def test_an_optional_array_can_be_unset_again(self):
        relaxation = relaxation_of(wavelet())
        plain = values_of(relaxation, "RTData").copy()
        for unset in ("None", ["POINTS", "None"], [None, ""]):
            relaxation.Source = "RTData"
            self.assertGreater(values_of(relaxation, "RTData").max(), 1000)
            relaxation.Source = unset
            np.testing.assert_array_equal(values_of(relaxation, "RTData"), plain)


run(Relaxation)
