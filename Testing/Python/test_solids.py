# SPDX-License-Identifier: BSD-3-Clause
"""The contour's inside_out, avoid_samples and join_blocks."""

from itertools import product

import halvix
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

DISTANCE = np.linalg.norm(np.indices((24, 24, 24)) - 11.3, axis=0) - 6


def volume_of(corners):
    return np.linalg.det(corners.astype(float)).sum() / 6


def triangles_of(*surfaces, arrays=()):
    """One sorted row for each triangle, with its corners' positions and arrays."""
    columns = [
        (np.column_stack([one.points, *(one[name] for name in arrays)]), one)
        for one in surfaces
        if one.n_cells
    ]
    rows = np.vstack(
        [values[one.regular_faces].reshape(one.n_cells, -1) for values, one in columns]
    )
    return rows[np.lexsort(rows.T)]


@pytest.fixture
def pv():
    return pytest.importorskip("pyvista")


def cells_in(pv, values, origin=(0, 0, 0)):
    image = pv.ImageData(dimensions=np.add(values.shape, 1), origin=origin)
    image.cell_data["f"] = values.ravel("F")
    image["place"] = image.points
    return image


@pytest.fixture
def octants(pv):
    return pv.MultiBlock(
        [
            cells_in(pv, DISTANCE[i : i + 12, j : j + 12, k : k + 12], (i, j, k))
            for i, j, k in product((0, 12), repeat=3)
        ]
    )


def test_a_signed_distance_gives_its_ball(backend):
    vertices, faces, normals, _ = halvix.contour(
        DISTANCE, 0, close_borders=True, inside_out=True, backend=backend
    )
    assert volume_of(vertices[faces]) == pytest.approx(905, rel=0.03)
    assert_allclose(normals, (vertices - 11.3) / 6, atol=0.02)


def test_vertices_that_avoid_the_samples_all_differ(backend):
    labels = np.random.default_rng(1).integers(0, 4, (9, 10, 11))
    exact = halvix.contour(labels, 2, backend=backend).vertices
    moved = halvix.contour(labels, 2, avoid_samples=True, backend=backend).vertices
    assert len(np.unique(exact, axis=0)) < len(np.unique(moved, axis=0)) == len(exact)
    assert_allclose(moved, exact, atol=1.1e-3)
    with pytest.warns(halvix.HalvixWarning, match="in spite of avoid_samples, points may merge"):
        halvix.contour(labels, 2, avoid_samples=True, origin=1e7, backend=backend)


def test_only_datasets_have_blocks():
    with pytest.raises(halvix.BadInputError, match="join_blocks is only for VTK's datasets"):
        halvix.contour(DISTANCE, 0, join_blocks=True)


@pytest.mark.parametrize("closes", [False, True])
def test_joined_blocks_give_the_surface_of_one(pv, octants, closes, backend):
    options = {"array": "f", "close_borders": closes, "global_ids": True, "backend": backend}
    whole = halvix.contour(cells_in(pv, DISTANCE), [0, 7], **options)
    cache = halvix.Cache()
    for _ in range(2):
        with pytest.warns(halvix.HalvixWarning, match="set join_blocks to True") as caught:
            halvix.contour(octants, [0, 7], cache=cache, **options)
        assert len(caught) == 1 + closes
    for _ in range(2):
        joined = halvix.contour(octants, [0, 7], join_blocks=True, cache=cache, **options)
        arrays = "Normals", "GlobalIds", "place"
        assert_array_equal(triangles_of(*joined, arrays=arrays), triangles_of(whole, arrays=arrays))


def test_the_advice_on_means_of_cells_works(pv, octants):
    means = pv.MultiBlock([block.cell_data_to_point_data(pass_cell_data=True) for block in octants])
    with pytest.warns(halvix.HalvixWarning, match="set array to that cell array"):
        halvix.contour(means, 0, array=("POINTS", "f"), join_blocks=True)
    joined = halvix.contour(means, 0, array=("CELLS", "f"), join_blocks=True)
    whole = halvix.contour(cells_in(pv, DISTANCE), 0, array="f")
    assert_array_equal(triangles_of(*joined), triangles_of(whole))


def test_the_advice_on_blocks_that_do_not_conform_works(pv, octants):
    octants[0] = cells_in(pv, DISTANCE[:12:2, :12:2, :12:2])
    octants[0].spacing = (2, 2, 2)
    with pytest.warns(halvix.HalvixWarning, match="Resample the dataset to an image"):
        halvix.contour(octants, 0, array="f", join_blocks=True)
    image = pv.ImageData(dimensions=(23, 23, 23), origin=(0.5, 0.5, 0.5)).sample(octants)
    assert halvix.contour(image, 0, array="f", avoid_samples=True).n_open_edges == 0


def test_one_grid_has_nothing_to_join(pv):
    with pytest.warns(halvix.HalvixWarning, match="join_blocks has no effect"):
        halvix.contour(cells_in(pv, DISTANCE), 0, array="f", join_blocks=True)


def test_vtks_filter_turns_inside_out_and_names_what_it_ignores(pv):
    pytest.importorskip("pyvista.examples")
    mesh = pv.examples.cells.QuadraticHexahedron()
    mesh["f"] = mesh.points[:, 0] - 0.3
    plain = halvix.contour(mesh, 0, array="f")
    with pytest.warns(halvix.HalvixWarning, match="ignores avoid_samples, join_blocks"):
        turned = halvix.contour(
            mesh, 0, array="f", inside_out=True, avoid_samples=True, join_blocks=True
        )
    assert_array_equal(turned.regular_faces, plain.regular_faces[:, ::-1])
    assert_array_equal(turned["Normals"], -plain["Normals"])
