# SPDX-License-Identifier: BSD-3-Clause
"""Each function against an independent reference, for every kind of array."""

import halvix
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse.linalg import spsolve
from scipy.spatial import cKDTree
from skimage import measure


def assert_same_points(found, expected, tolerance=1e-4):
    for one, other in ((found, expected), (expected, found)):
        assert cKDTree(one).query(other)[0].max() < tolerance


def enclosed_volume(vertices, faces):
    return np.linalg.det(vertices[faces].astype(float)).sum() / 6


@pytest.mark.parametrize("partitions", [1, 3])
def test_a_surface_has_the_vertices_and_axes_of_scikit_image(kind, volume, partitions):
    spacing = (0.5, 2, 3)
    surface = halvix.contour(
        kind.make(volume), 0.3, spacing=spacing, backend=kind.backend, partitions=partitions
    )
    vertices, faces, normals, values = map(kind.read, surface)
    expected, triangles, *_ = measure.marching_cubes(
        volume, 0.3, spacing=spacing, method="lorensen"
    )
    assert_same_points(vertices, expected)
    areas = [
        measure.mesh_surface_area(*mesh) for mesh in ((vertices, faces), (expected, triangles))
    ]
    assert_allclose(*areas, rtol=1e-3)
    assert_allclose(values, 0.3)
    assert_allclose(np.linalg.norm(normals, axis=1), 1, rtol=1e-5)
    assert halvix.last_report().backend == kind.backend


@pytest.mark.parametrize("spacing", [(1, 2, 3), (1, -2, 3)])
def test_triangles_normals_and_gradients_agree_on_what_is_outside(kind, spacing):
    places = np.moveaxis(np.indices((30, 16, 12)), 0, -1) * spacing + (100, 0, -5)
    centre = places[15, 8, 6]
    ball = -np.linalg.norm(places - centre, axis=-1)
    surface = halvix.contour(
        kind.make(ball), -11.5, spacing=spacing, origin=(100, 0, -5), gradients=True
    )
    vertices, faces, normals, _ = map(kind.read, surface)
    assert_allclose(enclosed_volume(vertices - centre, faces), 4 / 3 * np.pi * 11.5**3, rtol=0.03)
    assert_allclose(normals, (vertices - centre) / 11.5, atol=0.05)
    assert_allclose(kind.read(surface.gradients), -normals, atol=0.05)


def test_closed_borders_bound_a_solid(kind):
    ramp = np.indices((4, 5, 6))[2].astype("u1")
    vertices, faces, *_ = map(kind.read, halvix.contour(kind.make(ramp), 1.5, close_borders=True))
    assert_allclose(enclosed_volume(vertices, faces), 3 * 4 * 3.5)


def test_lines_have_the_vertices_of_scikit_image(kind, volume):
    lines = halvix.contour(kind.make(volume[4]), [0.8, 1.1], backend=kind.backend)
    expected = [line for level in (0.8, 1.1) for line in measure.find_contours(volume[4], level)]
    assert_same_points(kind.read(lines.vertices), np.concatenate(expected))
    assert kind.read(lines.faces).shape == (sum(len(line) - 1 for line in expected), 2)
    assert lines.normals is None


def test_a_level_beyond_the_data_gives_empty_arrays_of_the_same_kind(kind, volume):
    surface = halvix.contour(kind.make(volume), 9, backend=kind.backend)
    assert [kind.read(array).shape for array in surface] == [(0, 3), (0, 3), (0, 3), (0,)]


@pytest.mark.parametrize("marker", [-9999, -3.4028235e38])
def test_all_spellings_of_no_data_give_one_surface(kind, volume, marker):
    known = np.indices(volume.shape)[1] < 12
    expected = halvix.contour(volume[:, :12], normals=False).vertices
    marked = kind.make(np.where(known, volume, marker).astype("f4"))
    for given, options in (
        (kind.make(np.where(known, volume, np.nan)), {}),
        (kind.make(volume), {"mask": kind.make(known)}),
        (marked, {"missing_value": float(f"{marker:g}")}),
    ):
        assert_same_points(kind.read(halvix.contour(given, **options).vertices), expected)
    with pytest.warns(
        halvix.HalvixWarning, match="If it stands for no data, set missing_value to -"
    ):
        halvix.contour(marked, 0.3)
    with pytest.warns(halvix.HalvixWarning, match="missing_value is 5, and no sample has that"):
        halvix.contour(kind.make(volume), 0.3, missing_value=5)


def direct_solution(field, fixed, spacing, source, periodic):
    """Of -div grad field = source with an insulating border, by SciPy's sparse solver."""
    matrix = 0
    for axis, size in enumerate(field.shape):
        step = sparse.eye(size, k=1) + sparse.eye(size, k=1 - size) - sparse.eye(size)
        step = step.tocsr()[: size if periodic[axis] else size - 1] / spacing[axis]
        before, after = (
            np.prod(field.shape[:axis], dtype=int),
            np.prod(field.shape[axis + 1 :], dtype=int),
        )
        matrix = matrix + sparse.kron(
            sparse.kron(sparse.eye(before), step.T @ step), sparse.eye(after)
        )
    matrix, free, values = matrix.tocsr(), ~fixed.ravel(), field.ravel().copy()
    right = source.ravel()[free] - matrix[free][:, ~free] @ values[~free]
    values[free] = spsolve(matrix[free][:, free], right)
    return values.reshape(field.shape)


@pytest.mark.parametrize("shape", [(40,), (17, 26), (9, 12, 15)])
def test_holes_get_the_direct_solution(kind, random, shape):
    field, source, known = random.random(shape), random.random(shape), random.random(shape) < 0.2
    spacing, periodic = (1, 2, 0.5)[: len(shape)], (True, False, False)[: len(shape)]
    given = kind.make(np.where(known, field, np.nan))
    relaxed = halvix.relax(
        given,
        spacing=spacing,
        source=kind.make(source),
        periodic=periodic,
        tolerance=1e-10,
        full_output=True,
        backend=kind.backend,
    )
    expected = direct_solution(field, known, spacing, source, periodic)
    assert_allclose(kind.read(relaxed.values), expected, atol=1e-6)
    assert_array_equal(kind.read(relaxed.filled), ~known, strict=True)
    assert relaxed.converged
    assert_array_equal(np.isnan(kind.read(given)), ~known)


@pytest.mark.parametrize("channel_axis", [0, 1, -1])
def test_channels_are_relaxed_one_by_one(kind, random, channel_axis):
    channels = random.random((3, 11, 14))
    channels[:, 3:8, 4:9] = np.nan
    given = kind.make(np.moveaxis(channels, 0, channel_axis))
    found = kind.read(halvix.relax(given, channel_axis=channel_axis, backend=kind.backend))
    expected = [halvix.relax(channel, backend=kind.backend) for channel in channels]
    assert_array_equal(np.moveaxis(found, channel_axis, 0), expected)


def test_a_stencil_lists_its_neighbours_in_the_order_of_memory(kind, random):
    field, row = random.random((6, 7)), np.array([-1.0, -2, 20, -3, -4])
    neighbours = [np.roll(field, *shift) for shift in ((1, 0), (1, 1), (-1, 1), (-1, 0))]
    expected = (5 - np.tensordot(row[[0, 1, 3, 4]], neighbours, 1)) / 20
    for coefficients in (row, np.tile(row, (6, 7, 1))):
        options = {"source": 5, "periodic": True, "max_iterations": 1, "tolerance": 0}
        swept = halvix.relax(kind.make(field), coefficients=kind.make(coefficients), **options)
        assert_allclose(kind.read(swept), expected)


def test_conductivity_mask_and_domain_give_two_resistors_in_series(kind):
    columns = np.indices((3, 10))[1]
    temperature = halvix.relax(
        kind.make(1.0 * (columns >= 8)),
        conductivity=kind.make(np.where(columns <= 4, 1.0, 3.0)),
        mask=kind.make((columns == 0) | (columns == 8)),
        domain=kind.make(columns < 9),
        tolerance=1e-10,
    )
    resistances = np.cumsum([0, 1, 1, 1, 1, 2 / 3, 1 / 3, 1 / 3, 1 / 3, 0])
    assert_allclose(kind.read(temperature)[1], resistances / resistances[-1], atol=1e-7)


def test_smoothing_takes_the_steps_of_its_graph(kind, scan):
    pinned = scan[:, 0] > 0.8
    options = {"iterations": 1, "mu": 0, "lambda_": 0.5, "weights": "regularized"}
    pair = halvix.smooth_points(kind.make(scan), pinned=kind.make(pinned), graph=True, **options)
    moved, edges = map(kind.read, pair)
    assert_array_equal(moved[pinned], scan[pinned])
    nearest = cKDTree(scan).query(scan, 2)[1]
    assert_array_equal(edges[np.unique(edges[:, 0], return_index=True)[1]], nearest)
    sums = np.zeros_like(scan)
    np.add.at(sums, edges[:, 0], scan[edges[:, 1]])
    means = sums / np.bincount(edges[:, 0])[:, None]
    assert_allclose(moved[~pinned], (scan + means)[~pinned] / 2)


@pytest.mark.parametrize("columns", [2, 3])
def test_smoothing_removes_noise(kind, random, columns):
    count = 50 ** (columns - 1)
    noisy = np.column_stack([random.random((count, columns - 1)), random.normal(0, 0.004, count)])
    noisy = noisy.astype("f4")
    smoothed = kind.read(halvix.smooth_points(kind.make(noisy), backend=kind.backend))
    assert (smoothed.shape, smoothed.dtype) == (noisy.shape, noisy.dtype)
    assert smoothed[:, -1].std() < 0.75 * noisy[:, -1].std()


@pytest.mark.parametrize("columns", [2, 3])
def test_a_grid_has_the_brute_force_sums(kind, random, columns):
    box, shape = np.array([(0, 1), (0, 2), (-1, 0.5)])[:columns], (9, 12, 10)[:columns]
    points = random.uniform(*box.T, (500, columns))
    mass, velocity = random.random(500), random.random((500, 2))
    grid = halvix.particles_to_grid(
        kind.make(points),
        shape,
        radius=0.4,
        box=box,
        mass=kind.make(mass),
        arrays={"velocity": kind.make(velocity), "first": kind.make(velocity[:, 0])},
        backend=kind.backend,
    )
    samples = np.moveaxis(np.indices(shape), 0, -1) * grid.spacing + grid.origin
    assert_allclose(samples[(-1,) * columns], box[:, 1])
    q = np.linalg.norm(samples[..., None, :] - points, axis=-1) / 0.4
    scale = 8 / np.pi / 0.4**3 if columns == 3 else 40 / 7 / np.pi / 0.4**2
    weights = mass * scale * np.where(q < 0.5, 1 - 6 * q**2 * (1 - q), 2 * (1 - q).clip(0) ** 3)
    density = weights.sum(axis=-1)
    averages = weights @ velocity / density.clip(1e-300)[..., None]
    assert_allclose(kind.read(grid.density), density, rtol=1e-6, atol=1e-9)
    assert_allclose(kind.read(grid.averages["velocity"]), averages, atol=1e-6)
    assert_allclose(kind.read(grid.averages["first"]), averages[..., 0], atol=1e-6)
    assert_array_equal(kind.read(grid.reached), density > 0, strict=True)


@pytest.mark.parametrize(("columns", "k", "partitions"), [(2, 1, 1), (3, 40, 1), (3, 128, 3)])
def test_neighbours_are_scipys(kind, random, columns, k, partitions):
    points = random.random((2000, columns))
    found = halvix.nearest_neighbors(
        kind.make(points), k, backend=kind.backend, partitions=partitions
    )
    distances, indices = cKDTree(points).query(points, k + 1)
    assert_array_equal(kind.read(found.indices), indices[:, 1:])
    assert_allclose(kind.read(found.distances), distances[:, 1:])


def test_many_points_give_the_same_bits_in_any_number_of_partitions(backend, random):
    points = random.random((200_000, 3)) * [1, 1, 0]

    def results(**options):
        grid = halvix.particles_to_grid(points, 64, backend=backend, **options)
        return grid.density, halvix.smooth_points(
            points, iterations=1, neighbors=8, backend=backend, **options
        )

    np.testing.assert_equal(results(partitions=3), results())


def test_no_points_give_empty_results(kind):
    nothing = kind.make(np.empty((0, 3)))
    assert kind.read(halvix.smooth_points(nothing)).shape == (0, 3)
    assert kind.read(halvix.nearest_neighbors(nothing, 4).indices).shape == (0, 4)
    assert kind.read(halvix.particles_to_grid(nothing).density).size == 0
