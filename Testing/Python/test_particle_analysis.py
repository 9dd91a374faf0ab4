# SPDX-License-Identifier: BSD-3-Clause
"""Neighbours, clusters and weighted grids, against SciPy."""

import halvix
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_counts_distances_and_clusters_are_scipys(kind, random, axes, dtype):
    points = (random.random((20_000, axes)) ** 2 * 0.999).astype(dtype)
    tree, radius = KDTree(points, boxsize=1), 0.6 / len(points) ** (1 / axes)
    domain = {"box": [(0, 1)] * axes, "periodic": True}
    near = halvix.count_neighbors(kind.make(points), radius, nearest=20, bins=4, **domain)
    assert_array_equal(
        kind.read(near.counts), tree.query_ball_point(points, radius, return_length=True) - 1
    )
    assert_allclose(kind.read(near.distances), tree.query(points, 21)[0][:, -1], rtol=1e-6)
    within = tree.count_neighbors(tree, np.linspace(0, radius, 5))
    assert_array_equal(near.table["Pairs"], np.diff(within))

    found = halvix.find_clusters(kind.make(points), radius, **domain)
    count, labels = connected_components(tree.sparse_distance_matrix(tree, radius))
    assert_array_equal(kind.read(found.sizes), np.bincount(labels)[labels])
    assert len({*zip(kind.read(found.ids).tolist(), labels, strict=True)}) == count
    assert kind.read(found.table["Center"]).shape == (count, axes)


def test_an_even_spread_has_a_distribution_of_one(backend, random):
    points = random.random((30_000, 3)) @ [[2, 0, 0], [1, 3, 0], [-1, 0.5, 1]]
    cell = {"box": [(0, 2), (0, 3), (0, 1)], "periodic": True, "tilt": (1, -1, 0.5)}
    found = halvix.count_neighbors(points, 0.3, bins=3, backend=backend, **cell)
    assert_allclose(found.table["G"], 1, atol=0.01)
    grid = halvix.particles_to_grid(points, 6, radius=0.6, weighting="volume", **cell)
    assert_allclose(grid.density, 1, atol=0.05)
    assert_allclose(np.multiply(grid.directions[2], 5 * grid.spacing[2]), (-1, 0.5, 1))


def test_a_dataset_keeps_its_arrays_when_small_clusters_go(backend):
    pv = pytest.importorskip("pyvista")
    cloud = pv.PolyData(np.array([[9, 0, 0], [0, 0, 0], [5, 5, 5], [1, 0, 0.0]]))
    cloud["m"], cloud.cell_data["name"] = [1.0, 3, 1, 1], [5, 6, 7, 8]
    kept, table = halvix.find_clusters(
        cloud, 1, min_size=2, remove_small=True, mass="m", backend=backend
    )
    assert (kept.cell_data["name"].tolist(), kept["ClusterSize"].tolist()) == ([6, 8], [2, 2])
    assert pv.wrap(table)["Center"].tolist() == [[0.25, 0, 0]]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"weighting": "volume", "mass": 2.0}, "mass has no effect"),
        ({"repeat_periodic_face": False}, "repeat_periodic_face has no effect"),
        ({"radius_array": np.r_[0, np.full(199, 0.3)]}, "not a positive length for 1 of"),
        ({"radius": 1e-3}, "set conserve_mass to True"),
        ({"conserve_mass": True, "box": [(0, 0.1)] * 3}, "on its faces"),
    ],
)
def test_a_surprise_on_the_grid_is_named(random, settings, cause):
    with pytest.warns(halvix.HalvixWarning, match=cause):
        halvix.particles_to_grid(random.random((200, 3)), 16, **settings)


@pytest.mark.parametrize("radius", [0, 0.3])
def test_a_distant_point_does_not_flatten_a_scan(backend, random, radius):
    scan = random.random((5000, 3)) * [10, 10, 2] + [5e5, 5.4e6, 0]
    found = halvix.count_neighbors(np.r_[scan, [[0, 0, 0]]], radius, backend=backend)
    expected = KDTree(scan).query_ball_point(scan, found.radius, return_length=True) - 1
    assert_array_equal(found.counts[:-1], expected)


@pytest.mark.parametrize("far", [[-9999, -9999, 0], [1e9] * 3, [1e30] * 3])
def test_a_distant_point_does_not_count_towards_the_volume(backend, random, far):
    points = np.r_[random.random((5000, 3)), [far]]
    with pytest.warns(UserWarning, match="far from the rest"):
        found = halvix.find_clusters(points, backend=backend)
    assert found.linking_length == pytest.approx(5000 ** (-1 / 3) / 5, rel=0.05)
    with pytest.warns(UserWarning, match="far from the rest"):
        table = halvix.count_neighbors(points, 0.05, bins=1, backend=backend).table
    assert_allclose(table["G"], 1, atol=0.15)
    with pytest.warns(UserWarning, match="they lie beyond it"):
        halvix.count_neighbors(points[:-1], 0.05, bins=1, box=[(0, 0.5)] * 3, backend=backend)


@pytest.mark.parametrize(
    ("spread", "cell"),
    [([1, 0, 0], {}), ([1, 0, 1], {"box": [(0, 1)] * 3, "periodic": True, "tilt": (0, 0.2, 0)})],
)
def test_a_line_and_a_plane_have_their_own_distribution(backend, random, spread, cell):
    points = random.random((5000, 3)) * spread
    found = halvix.count_neighbors(points, 0.02, bins=1, backend=backend, **cell)
    assert_allclose(found.table["G"], 1, atol=0.05)


def test_the_default_radius_does_not_split_a_crystals_shell(backend):
    crystal = np.indices((10, 10, 10)).reshape(3, -1).T * 0.1
    found = halvix.count_neighbors(crystal, box=[(0, 1)] * 3, periodic=True, backend=backend)
    assert_array_equal(found.counts, 32)


def test_a_fill_value_among_radii_is_refused(backend, random):
    radii = np.r_[np.full(99, 0.2), 9.97e36]
    with pytest.raises(ValueError, match="no data"):
        halvix.particles_to_grid(random.random((100, 3)), 8, radius_array=radii, backend=backend)


def test_a_point_that_pieces_of_a_mesh_share_has_its_values_in_both(backend):
    pv = pytest.importorskip("pyvista")
    pieces = [pv.ImageData(dimensions=(3, 2, 1), origin=(x, 0, 0)) for x in (0, 2)]
    pieces[1]["vtkGhostType"] = np.array([1, 0, 0] * 2, np.uint8)
    counted, _ = halvix.count_neighbors(pv.MultiBlock(pieces), 1.1, backend=backend)
    assert [piece["NeighborCount"].tolist() for piece in counted] == [[2, 3, 3] * 2, [3, 3, 2] * 2]
