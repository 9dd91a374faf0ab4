# SPDX-License-Identifier: BSD-3-Clause
"""The functions on surfaces, against VTK's own filters."""

import os
import warnings
from pathlib import Path

import halvix
import numpy as np
import pytest
from scipy.spatial import cKDTree

pv = pytest.importorskip("pyvista")
from vtkmodules import vtkFiltersCore as Filters  # noqa: E402


def through(algorithm, data):
    algorithm.SetInputData(data)
    algorithm.Update()
    return pv.wrap(algorithm.GetOutput())


def real(*path):
    if not (file := Path(os.environ.get("HALVIX_DATA_DIR", ""), *path)).exists():
        pytest.skip("HALVIX_DATA_DIR does not name the real datasets.")
    return pv.read(file)


def blobs():
    noise = pv.ImageData(dimensions=(40, 36, 30))
    noise["noise"] = np.random.default_rng(1).normal(size=noise.n_points)
    return halvix.contour(noise.gaussian_smooth(radius_factor=3, std_dev=2.5), 0.02)


SURFACES = {
    "blobs": blobs,
    "head": lambda: halvix.contour(real("volumes", "headsq", "quarter.nhdr"), 1150),
    "cow": lambda: real("points", "spot.obj").clean(),
}


@pytest.fixture(params=SURFACES)
def surface(request):
    return SURFACES[request.param]()


def mean_edge(mesh):
    corners = mesh.points[mesh.regular_faces]
    return np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).mean()


def distances(mesh, other):
    """From the points and the centres of one to the other."""
    places = np.concatenate([mesh.points, mesh.cell_centers().points])
    nearest = other.find_closest_cell(places, return_closest_point=True)[1]
    # VTK's locator overlooks triangles without an area.
    return np.minimum(
        np.linalg.norm(places - nearest, axis=1), cKDTree(other.points).query(places)[0]
    )


def test_parts_are_those_of_vtks_connectivity(surface):
    peer = Filters.vtkPolyDataConnectivityFilter()
    peer.SetExtractionModeToAllRegions()
    through(peer, surface)
    parts, table = halvix.surface_parts(surface)
    sizes = pv.convert_array(peer.GetRegionSizes())
    assert sorted(np.bincount(parts.cell_data["PartId"])) == sorted(sizes)
    areas = parts.compute_cell_sizes()["Area"]
    np.testing.assert_allclose(
        table["Area"], np.bincount(parts.cell_data["PartId"], areas), atol=1e-6
    )


@pytest.mark.parametrize("borders", [False, True])
@pytest.mark.filterwarnings("ignore:.*parts collapsed")
def test_smoothing_gives_vtks_points(surface, borders):
    peer = Filters.vtkWindowedSincPolyDataFilter()
    peer.NormalizeCoordinatesOn()
    peer.SetBoundarySmoothing(borders)
    expected = through(peer, surface).points
    found = halvix.smooth_surface(surface, smooth_borders=borders).points
    assert np.linalg.norm(expected - surface.points, axis=1).max() > 0.2 * mean_edge(surface)
    assert np.linalg.norm(found - expected, axis=1).max() < 0.01 * mean_edge(surface)


def test_decimation_is_about_as_close_as_vtks(surface):
    peer = Filters.vtkQuadricDecimation()
    peer.SetTargetReduction(0.9)
    found = halvix.decimate(surface)
    assert found.n_cells == pytest.approx(surface.n_cells / 10, rel=0.01)
    for measure in (distances, lambda one, other: distances(other, one)):
        own, others = (measure(made, surface) for made in (found, through(peer, surface)))
        assert np.sqrt(np.mean(own**2)) < 1.5 * np.sqrt(np.mean(others**2))


def test_the_maximum_error_holds(surface):
    limit = 0.2 * mean_edge(surface)
    found = halvix.decimate(surface, target_reduction=1, max_error=limit)
    assert found.n_cells < 0.8 * surface.n_cells
    assert max(distances(found, surface).max(), distances(surface, found).max()) <= limit


def test_a_limit_that_allows_nothing_is_named():
    with pytest.warns(halvix.HalvixWarning, match="No triangle was removed"):
        assert halvix.decimate(pv.Sphere(), max_error=1e-9).n_cells == pv.Sphere().n_cells


def test_no_triangle_of_a_terrain_comes_to_face_down():
    terrain = real("volumes", "SainteHelens.dem").warp_by_scalar()
    found = halvix.decimate(terrain.extract_surface(algorithm="dataset_surface").triangulate())
    a, b, c = found.points[found.regular_faces].astype(float).transpose(1, 0, 2)
    assert np.cross(b - a, c - a)[:, 2].min() > 0


@pytest.mark.filterwarnings("error")
def test_the_seams_of_a_texture_stay_closed_and_keep_both_sides():
    globe = pv.Sphere(theta_resolution=60, phi_resolution=60)
    corners = globe.points[globe.regular_faces.ravel()]
    globe = pv.PolyData.from_regular_faces(corners, np.arange(len(corners)).reshape(-1, 3))
    upper = np.repeat(globe.cell_centers().points[:, 2] > 0.1, 3)
    globe.active_texture_coordinates = globe.points[:, :2] + 10 * upper[:, None]
    globe.active_texture_coordinates[::2] += 1e-17
    found = halvix.decimate(globe)
    assert found.n_cells == pytest.approx(globe.n_cells / 10, abs=2)
    assert found.clean().n_open_edges == 0
    assert np.ptp(found.active_texture_coordinates[found.regular_faces], axis=1).max() < 1
    assert 0 < found.n_open_edges < 2 * 60


@pytest.mark.parametrize("kind_of_label", [np.int64, np.float32])
def test_labels_are_kept_in_any_order_of_the_cells(kind_of_label):
    plane = pv.Plane(i_resolution=120, j_resolution=120).triangulate()
    faces = np.random.default_rng(1).permutation(plane.regular_faces)
    plane = pv.PolyData.from_regular_faces(plane.points, faces)
    squares = (8 * plane.cell_centers().points + 4).astype(int) @ [8, 1, 0]
    plane.cell_data["label"] = squares.astype(kind_of_label)
    plane.cell_data["noise"] = np.random.default_rng(2).integers(200, size=len(faces))
    found = halvix.decimate(plane, target_reduction=0.95).compute_cell_sizes()
    assert found.n_cells == pytest.approx(len(faces) / 20, abs=2)
    np.testing.assert_allclose(np.bincount(found["label"].astype(int), found["Area"]), 1 / 64, 1e-5)


def test_sharp_normals_split_no_part_of_a_head():
    head = halvix.contour(real("volumes", "headsq", "quarter.nhdr"), 1150, close_borders=True)
    split = head.compute_normals(split_vertices=True, consistent_normals=False)
    assert halvix.surface_parts(split).table["Closed"].tolist() == [1] * 80


def test_parts_that_smoothing_collapses_are_counted():
    volume = np.zeros((30, 30, 30))
    volume[2:18, 2:18, 2:18] = volume[25, 25, ::5][1:] = 1
    surface = halvix.contour(volume, 0.5)
    with pytest.warns(halvix.HalvixWarning, match="5 of 6 parts collapsed"):
        halvix.smooth_surface(surface)
    with warnings.catch_warnings(action="error"):
        halvix.smooth_surface(halvix.surface_parts(surface, min_area=10))
        halvix.smooth_surface(surface, pass_band=2)


def test_a_users_part_ids_are_not_replaced_in_silence():
    image = pv.Wavelet()
    image.cell_data["PartId"] = np.arange(image.n_cells)
    with pytest.warns(halvix.HalvixWarning, match="PartId"):
        parts = halvix.surface_parts(halvix.contour(image, 150, array="RTData"))
    with warnings.catch_warnings(action="error"):
        halvix.surface_parts(parts)


def test_values_follow_their_points_and_cells():
    ball = pv.Sphere(theta_resolution=40, phi_resolution=40)
    ball.point_data["place"], ball.cell_data["number"] = ball.points, np.arange(ball.n_cells)
    ball.point_data["name"] = [f"point {index}" for index in range(ball.n_points)]
    ball.cell_data["upper"] = ball.cell_centers().points[:, 2] > 0.2
    found = halvix.decimate(ball)
    assert np.linalg.norm(found["place"] - found.points, axis=1).max() < mean_edge(ball)
    rows = [int(name.split()[1]) for name in found["name"]]
    np.testing.assert_array_equal(found["place"], ball.points[rows])
    np.testing.assert_array_equal(found["upper"], ball["upper"][found["number"]])
    assert found.threshold(0.5, scalars="upper").bounds[4] == pytest.approx(
        ball.threshold(0.5, scalars="upper").bounds[4], abs=0.02
    )
    assert np.sum(found.point_data.active_normals * found.points, axis=1).min() > 0.48


def test_arrays_give_what_datasets_give():
    mesh = blobs()
    arrays = np.asfortranarray(mesh.points), mesh.regular_faces.astype(np.uint32)
    largest, table = halvix.surface_parts(*arrays, keep_largest=2)
    dataset = halvix.surface_parts(mesh, keep_largest=2)
    np.testing.assert_array_equal(table["Center"], dataset.table["Center"])
    np.testing.assert_array_equal(largest.vertices, mesh.points[largest.vertex_sources])
    np.testing.assert_array_equal(largest.face_parts, dataset.surface.cell_data["PartId"])
    found = halvix.decimate(halvix.smooth_surface(largest), normals=True)
    expected = halvix.decimate(halvix.smooth_surface(dataset))
    np.testing.assert_array_equal(found.vertices, expected.points)
    np.testing.assert_array_equal(found.faces, expected.regular_faces)
    np.testing.assert_array_equal(found.normals, expected.point_data["Normals"])


@pytest.mark.parametrize(
    ("faces", "message"),
    [
        (None, "faces is missing"),
        ([3, 0, 1, 2], "needs a row"),
        ([[3, 0, 1, 2]] * 5, "Leave that column out"),
        ([[1, 2, 3]], "count from 0"),
        ([[0.0, 1, 2]], "integers"),
    ],
)
def test_wrong_faces_are_named(faces, message):
    with pytest.raises(halvix.BadInputError, match=message):
        halvix.smooth_surface(np.eye(3), faces)


def test_a_chain_stays_where_its_arrays_are(kind):
    volume = np.random.default_rng(2).normal(size=(20, 18, 16)).cumsum(0).cumsum(1).cumsum(2)

    def finish(array, backend):
        surface = halvix.contour(array, 0.5, close_borders=True, backend=backend)
        largest, table = halvix.surface_parts(surface, keep_largest=1, backend=backend)
        smoothed = halvix.smooth_surface(largest, backend=backend)
        part = halvix.decimate(smoothed, target_reduction=0.7, normals=True, backend=backend)
        return [*part, part.normals, part.vertex_sources, largest.face_parts], table["Volume"]

    (found, volumes), (expected, others) = (
        finish(kind.make(volume), kind.backend),
        finish(volume, "cpu"),
    )
    np.testing.assert_equal([*map(kind.read, found), volumes], [*expected, others])
