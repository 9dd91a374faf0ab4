# SPDX-License-Identifier: BSD-3-Clause
"""Filling holes and the effective conductivity, against SciPy."""

import halvix
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse.linalg import spsolve


def laplacian_of(shape, spacing):
    steps = [sparse.diags([-1.0, 1.0], [0, 1], (size - 1, size)) for size in shape]
    rows, columns = (step.T @ step / h**2 for step, h in zip(steps, spacing, strict=True))
    return sparse.kronsum(columns, rows).tocsr()


@pytest.mark.parametrize("method", ["harmonic", "biharmonic"])
@pytest.mark.parametrize("spacing", [(1, 1), (0.1, 3)])
def test_large_holes_get_the_direct_solution(kind, random, method, spacing):
    y, x = np.mgrid[:150, :211]
    field = np.sin(x / 17) * np.cos(y / 11) + 0.05 * random.random(x.shape)
    holes = ((np.hypot(x - 70, y - 80) < 55) | (x + y > 290)).ravel()
    matrix = laplacian_of(field.shape, spacing)
    rows = (matrix if method == "harmonic" else matrix @ matrix).tocsr()[holes]
    right = spsolve(rows[:, holes].tocsc(), -rows[:, ~holes] @ field.ravel()[~holes])
    mask = kind.make(holes.reshape(field.shape))
    found = halvix.fill_holes(
        kind.make(field), mask=mask, method=method, spacing=spacing, full_output=True
    )
    values = kind.read(found.values).ravel()
    assert_allclose(values[holes], right, atol=1e-4 * np.ptp(field))
    assert_array_equal(values[~holes], field.ravel()[~holes])
    assert (found.holes, kind.read(found.filled).sum()) == (2, holes.sum())


def test_a_masked_photograph_keeps_its_type_and_what_stays_stays_masked(backend):
    photograph = np.tile(np.arange(0, 240, 30, np.uint8), (3, 6, 1))
    mask = np.zeros(photograph.shape, bool)
    mask[:, 2:4, 2:5] = mask[:, 0, 7] = True
    given = np.ma.array(photograph * ~mask, mask=mask)
    found = halvix.fill_holes(given, channel_axis=0, keep_open_gaps=True, backend=backend)
    assert (found.dtype, found.mask.sum()) == (np.uint8, 3)
    assert_array_equal(found[:, 1:].data, photograph[:, 1:])


def test_a_hole_is_as_accurate_beside_one_of_huge_values(backend):
    plane = np.add.outer(np.arange(90.0), np.arange(90.0))
    plane[80:, 80:] = 1e12
    field = plane.copy()
    field[10:70, 10:70] = field[85, 85] = np.nan
    assert_allclose(
        halvix.fill_holes(field, method="biharmonic", backend=backend), plane, atol=1e-2
    )


def test_a_marker_in_only_some_channels_is_named():
    opaque = np.dstack([np.eye(4), np.ones((4, 4))])
    with pytest.warns(halvix.HalvixWarning, match="only where all 2 components hold it"):
        assert halvix.fill_holes(opaque, channel_axis=2, missing_value=0) is opaque


def test_a_colour_picture_that_is_taken_as_a_volume_is_named():
    with pytest.warns(halvix.HalvixWarning, match="set channel_axis=-1"):
        halvix.fill_holes(np.zeros((20, 30, 3), np.uint8))


def test_a_filled_integer_is_never_the_marker(backend):
    row = np.array([-3, 0, 0, 3, 4, 0, -4], np.int16)
    found = halvix.fill_holes(row, missing_value=0, backend=backend)
    assert found[:5].tolist() == [-3, -1, 1, 3, 4]
    assert abs(found[5]) == 1
    valley = np.repeat(
        np.array([[80], [40], [10], [0], [0], [0], [10], [40], [80]], np.uint8), 3, 1
    )
    found = halvix.fill_holes(valley, missing_value=0, channel_axis=-1, method="biharmonic")
    assert found[4].tolist() == [0, 0, 1]


@pytest.mark.parametrize(("fill", "scale"), [(-32767, 0.00123456789), (32767, 0.01)])
def test_a_packed_fill_value_is_named_in_full_and_a_plateau_is_not(fill, scale):
    y, x = np.mgrid[:60, :70]
    packed = np.maximum(32000 * np.sin(x / 40) * np.cos(y / 19), -9000).round()
    halvix.fill_holes(packed * scale + 280.1)
    packed[20:40, 10:30] = fill
    field = packed * scale + 280.1
    with pytest.warns(halvix.HalvixWarning, match="packed NetCDF") as said:
        halvix.fill_holes(field)
    advised = float(str(said[0].message).split()[-1].rstrip("."))
    assert halvix.fill_holes(field, missing_value=advised, full_output=True).filled.sum() == 400


@pytest.mark.parametrize("conductivity", [1e-60, 1e60])
def test_a_flux_beyond_floats_is_double(backend, conductivity):
    fields, _ = halvix.effective_conductivity(
        np.ones((4, 5), np.uint8), conductivities={1: conductivity}, axis=0, backend=backend
    )
    assert_allclose(fields["Flux"][..., 0], -conductivity / 4, rtol=1e-5)


def test_uneven_coordinates_and_layers(backend):
    depths, ys, xs = [0, 1, 5], [9, 4, 3, 0], [0, 1, 3, 8]
    z, y, x = np.meshgrid(depths, ys, xs, indexing="ij")
    right = 1.0 * z**2 + x - y
    field = np.where((x % 8 > 0) & (y % 9 > 0), np.nan, right)
    settings = {"coordinates": (depths, ys, xs), "layers": True, "backend": backend}
    assert_allclose(halvix.fill_holes(field, **settings), right, atol=1e-4)
    field[1] = np.nan
    with pytest.warns(halvix.HalvixWarning, match="16 samples stay a hole.*set layers to False"):
        halvix.fill_holes(field, **settings)
    with pytest.raises(halvix.BadInputError, match="along axis 2 must rise or fall"):
        halvix.fill_holes(field, coordinates=(depths, ys, [0, 1, 1, 2]))
    assert halvix.fill_holes(right) is right


@pytest.mark.parametrize("method", ["multigrid", "jacobi"])
@pytest.mark.parametrize("on_cells", [False, True])
def test_a_rectilinear_grid_relaxes_with_its_true_distances(backend, method, on_cells):
    pv = pytest.importorskip("pyvista")
    grid = pv.RectilinearGrid(
        np.geomspace(1, 3, 9), np.sinh(np.linspace(1, -1, 8)), [0, 1, 3, 4, 7]
    )
    x, y, z = (grid.cell_centers() if on_cells else grid).points.T
    # Between cells' middles only a linear field is exact.
    right = x - y + z + (not on_cells) * (x**2 + 2 * y**2)
    inner = np.all([(along > along.min()) & (along < along.max()) for along in (x, y, z)], axis=0)
    (grid.cell_data if on_cells else grid.point_data)["u"] = right * ~inner
    settings = {"method": method, "tolerance": 1e-9, "partitions": 3, "backend": backend}
    found = halvix.relax(grid, source=0 if on_cells else -24, conductivity=4, **settings)
    assert_allclose(found["u"], right, atol=1e-6)


def test_two_layers_conduct_as_resistors_do(kind):
    labels = np.zeros((6, 8, 5), np.uint8)
    labels[:, 4:] = 7
    fields, table = halvix.effective_conductivity(
        kind.make(labels), conductivities={0: 1, 7: 100}, axis="all", spacing=(1, 2, 3)
    )
    assert table["Axis"].tolist() == [0, 1, 2]
    assert_allclose(table["EffectiveConductivity"], [50.5, 200 / 101, 50.5], rtol=1e-6)
    flux = kind.read(fields["Flux1"]).reshape(-1, 3)
    assert_allclose(flux, [[0, -200 / 101 / 16, 0]] * labels.size, atol=1e-4)
    assert_allclose(kind.read(fields["Potential0"])[:, 0, 0], (np.arange(6) + 0.5) / 6, atol=1e-5)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, r"is -1 at sample \[0, 1\]"),
        ({"labels": [1]}, "one conductivity for each label"),
        ({"labels": [1, 1], "conductivities": [1, 2]}, "has 1 twice"),
        ({"axis": 2}, "a number below 2"),
    ],
)
def test_a_bad_sample_is_named(settings, cause):
    with pytest.raises(halvix.BadInputError, match=cause):
        halvix.effective_conductivity(np.array([[1, -1], [1, 1]]), **settings)
