# SPDX-License-Identifier: BSD-3-Clause
"""The examples that the manual quotes."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "Examples"


def test_the_numpy_example_keeps_its_sphere():
    example = runpy.run_path(str(EXAMPLES / "with_numpy.py"))
    assert np.abs(example["filled"] - example["volume"][50]).max() < 0.03
    for points, tolerance in ((example["smoothed"], 0.015), (example["shell"].vertices, 0.05)):
        assert np.abs(np.linalg.norm(points - 0.99, axis=1) - 0.693).max() < tolerance


def test_the_pyvista_example_halves_the_noise():
    pytest.importorskip("pyvista")
    example = runpy.run_path(str(EXAMPLES / "with_pyvista.py"))
    assert example["surface"].n_cells == 5504
    assert example["after"] < example["before"] / 2


def test_a_type_checker_knows_the_kinds_of_results_and_the_keywords(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "use.py").write_text(
        "import halvix, numpy as np\n"
        "reveal_type(halvix.contour(np.eye(3), 0.5, spacing=(1, 2), backend='cpu').faces)\n"
        "reveal_type(halvix.relax(np.eye(3), full_output=True).iterations)\n"
        "halvix.smooth_points(np.eye(3), neighbours=3)\n"
    )
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", "use.py"], cwd=tmp_path, capture_output=True, text=True
    )
    first, second, *rest, _summary = checked.stdout.splitlines()
    assert "numpy.ndarray" in first and 'int"' in second
    assert {line.split(":")[1] for line in rest} == {"4"} and 'mean "neighbors"' in rest[0]
