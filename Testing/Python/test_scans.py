# SPDX-License-Identifier: BSD-3-Clause
"""Outliers, normals and denoising, against SciPy and PyVista."""

import halvix
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_outliers_and_normals_are_scipys(kind, scan, dtype):
    scan[::100] *= 1.5
    points = scan.astype(dtype)
    distances, near = KDTree(points).query(points, 21)
    means = distances[:, 1:].mean(axis=1)
    is_outlier = means > means.mean() + 2 * means.std(ddof=1)
    found = halvix.remove_outliers(kind.make(points), remove=False, backend=kind.backend)
    assert_array_equal(kind.read(found.is_outlier), is_outlier)
    assert_allclose(kind.read(found.mean_distances), means, rtol=1e-5)
    kept = halvix.remove_outliers(kind.make(points), backend=kind.backend)
    assert_array_equal(kind.read(kept), points[~is_outlier])

    offsets = points[near[:, :20]].astype(float)
    offsets -= offsets.mean(axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(offsets.transpose(0, 2, 1) @ offsets)
    normals, curvatures = map(
        kind.read, halvix.point_normals(kind.make(points), backend=kind.backend)
    )
    assert normals.dtype == dtype
    assert_allclose(curvatures, variances[:, 0] / variances.sum(axis=1), atol=1e-5)
    assert_allclose(abs((normals * axes[..., 0]).sum(axis=1)), 1, atol=1e-4)
    assert ((normals * points).sum(axis=1) > 0)[~is_outlier].all()


def test_denoising_estimates_the_noise_and_keeps_what_is_pinned_or_masked(kind, scan):
    scan[5] = np.nan
    pinned = np.arange(len(scan)) < 100
    points, noise = halvix.denoise(kind.make(scan), pinned=kind.make(pinned), backend=kind.backend)
    assert noise == pytest.approx(0.01, rel=0.08)
    assert_array_equal(kind.read(points)[:100], scan[:100])
    assert np.linalg.norm(kind.read(points)[100:], axis=1).std() < 0.004


def test_a_viewpoint_chooses_its_orientation(scan):
    assert ((halvix.point_normals(scan, viewpoint=(0, 0, 0)).normals * scan).sum(axis=1) < 0).all()
    with pytest.warns(halvix.HalvixWarning, match="direction is 1, 0, 0, which has no effect"):
        halvix.point_normals(scan, orientation="consistent", direction=(1, 0, 0))
    with pytest.raises(halvix.BadInputError, match="direction is 0, 0, 0"):
        halvix.point_normals(scan, direction=(0, 0, 0))


def test_a_cache_shares_one_tree_among_the_steps(scan):
    cache = halvix.Cache()
    halvix.remove_outliers(scan, cache=cache)
    for step in (halvix.point_normals, halvix.denoise):
        step(scan, cache=cache)
        assert halvix.last_report().reused_input


def spiked(pv, form):
    """A sheet of cells, two of whose points lie far off."""
    x, y, z = np.meshgrid(np.arange(12.0), np.arange(12.0), [0.0, 1], indexing="ij")
    z[3, 3, 1] = z[0, 7, 1] = 50
    grid = pv.StructuredGrid(x, y, z)
    if form == "polyhedra":
        vtk = pytest.importorskip("vtk")
        given, grid = grid, pv.UnstructuredGrid()
        grid.points = given.points
        for cell in given.cell:
            stream = [6, *(number for face in cell.faces for number in (4, *face.point_ids))]
            ids = vtk.vtkIdList()
            for number in stream:
                ids.InsertNextId(number)
            grid.InsertNextCell(vtk.VTK_POLYHEDRON, ids)
    data = {"unstructured": grid.cast_to_unstructured_grid, "surface": grid.extract_geometry}.get(
        form, lambda: grid
    )()
    data["point"], data.cell_data["cell"] = np.arange(data.n_points), np.arange(data.n_cells)
    return data


@pytest.mark.parametrize("form", ["structured", "unstructured", "polyhedra", "surface"])
@pytest.mark.filterwarnings("ignore:.*extract_geometry")
def test_outliers_take_their_cells_with_them(form):
    data = spiked(pytest.importorskip("pyvista"), form)
    kept = halvix.remove_outliers(data)
    is_far = data.points[:, 2] > 9
    whole = [number for number, cell in enumerate(data.cell) if not is_far[cell.point_ids].any()]
    assert_array_equal(kept["point"], np.flatnonzero(~is_far))
    assert_array_equal(kept.cell_data["cell"], whole)
    assert kept.field_data["OutlierCount"].tolist() == [2]
    for cell, number in zip(kept.cell, whole, strict=True):
        assert sorted(kept["point"][cell.point_ids]) == sorted(data.get_cell(number).point_ids)
    if form != "surface":
        assert kept.volume == pytest.approx(len(whole))
