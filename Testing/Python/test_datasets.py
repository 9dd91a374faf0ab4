# SPDX-License-Identifier: BSD-3-Clause
"""The functions on the datasets of PyPI's vtk and of PyVista."""

import gc

import halvix
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import cKDTree

pv = pytest.importorskip("pyvista")
vtk = pytest.importorskip("vtk")
from vtkmodules.numpy_interface import dataset_adapter  # noqa: E402
from vtkmodules.util.numpy_support import vtk_to_numpy  # noqa: E402


@pytest.fixture
def image(volume):
    data = pv.ImageData(dimensions=volume.shape[::-1], spacing=(1, 2, 3), origin=(5, 0, -1))
    data["f"] = volume.ravel()
    data["place"] = data.points
    data.cell_data["cell"] = np.arange(data.n_cells)
    data.field_data["note"] = ["kept"]
    return data


KINDS = {
    "image": lambda data: data,
    "turned image": lambda data: data.rotate_z(30, inplace=False),
    "rectilinear": lambda data: data.cast_to_rectilinear_grid(),
    "curvilinear": lambda data: data.cast_to_structured_grid(),
    "unstructured": lambda data: data.cast_to_unstructured_grid(),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_surface_is_pyvistas_with_the_arrays_carried_over(image, kind, backend):
    grid = KINDS[kind](image)
    grid["place"] = grid.points
    surface = halvix.contour(grid, 0.3, array="f", backend=backend)
    expected = grid.cast_to_unstructured_grid().contour([0.3], "f")
    assert isinstance(surface, pv.PolyData)
    assert surface.n_points == expected.n_points
    assert cKDTree(expected.points).query(surface.points)[0].max() < 1e-4
    assert_allclose(surface["place"], surface.points, atol=1e-4)
    assert_array_equal(np.unique(surface.cell_data["cell"]), np.unique(expected.cell_data["cell"]))
    assert (surface.active_scalars_name, list(surface.field_data["note"])) == ("f", ["kept"])


def test_a_cell_array_is_averaged_and_a_component_is_chosen(image):
    surface = halvix.contour(image, 4000.5, array="cell")
    assert surface.n_points == image.cell_data_to_point_data().contour([4000.5], "cell").n_points
    assert_allclose(halvix.contour(image, 7, array="place", component=1).points[:, 1], 7)


def test_text_ids_and_separate_components_are_carried_whole(image):
    image["name"] = np.char.mod("%d", np.arange(image.n_points))
    ids, separate = vtk.vtkIdTypeArray(), vtk.vtkSOADataArrayTemplate["float64"]()
    ids.DeepCopy(pv.convert_array(np.arange(image.n_points), "ids"))
    separate.DeepCopy(pv.convert_array(image.points, "separate"))
    for array in (ids, separate):
        image.GetPointData().AddArray(array)
    surface = halvix.contour(image, 0.3, array="f")
    assert_array_equal(surface["name"].astype(int), surface["ids"])
    assert np.abs(image.points[surface["ids"]] - surface.points).max() <= 1.5
    assert_allclose(surface["separate"], surface.points, atol=1e-4)


def test_a_composite_keeps_its_structure_and_its_names(image):
    blocks = pv.MultiBlock({"grid": image, "rest": pv.MultiBlock([pv.Sphere(), None, image])})
    surfaces = halvix.contour(blocks, 0.3, array="f", global_ids=True)
    assert surfaces.keys() == ["grid", "rest"]
    first, (bare, absent, second) = surfaces
    assert (bare.n_points, absent, second.n_points) == (0, None, first.n_points)
    assert not {*first["GlobalIds"]} & {*second["GlobalIds"]}


def test_each_kind_of_dataset_gives_its_own_kind(image):
    plain = vtk.vtkImageData()
    plain.ShallowCopy(image)
    assert not isinstance(halvix.contour(plain, 0.3), pv.PolyData)
    wrapped = halvix.contour(dataset_adapter.WrapDataObject(plain), 0.3)
    assert isinstance(wrapped, dataset_adapter.PolyData) and len(wrapped.Points) > 0
    assert isinstance(halvix.nearest_neighbors(image.points, 1).indices, np.ndarray)


def test_a_shallow_copy_of_an_array_outlives_the_result(image):
    surface = halvix.contour(image, 0.3)
    expected, copy = np.array(surface.points), vtk.vtkFloatArray()
    copy.ShallowCopy(surface.GetPoints().GetData())
    del surface
    gc.collect()
    for level in (0.31, 0.29):
        halvix.contour(image, level)
    assert_array_equal(vtk_to_numpy(copy), expected)


def test_a_cache_notices_a_changed_dataset(image, backend):
    cache = halvix.Cache()
    counts = [halvix.contour(image, 0.3, cache=cache, backend=backend).n_points for _ in range(2)]
    assert halvix.last_report().reused_input
    image["f"][:] = -image["f"]
    changed = halvix.contour(image, 0.3, cache=cache, backend=backend).n_points
    assert counts[0] == counts[1] != changed == halvix.contour(image, 0.3).n_points


def test_a_missing_array_is_named_with_those_that_are_there(image):
    with pytest.raises(halvix.BadInputError, match='Set array to an array that it has: "f" on its'):
        halvix.contour(image, 0.3, array="F")
    with pytest.raises(halvix.BadInputError, match="spacing is only for arrays"):
        halvix.contour(image, 0.3, spacing=2)


def test_an_image_is_relaxed_as_its_array_is(image, volume, backend):
    volume[5:9, 5:9, 5:9] = np.nan
    image["f"], image["heat"] = volume.ravel(), np.full(image.n_points, 0.01)
    options = {"backend": backend, "periodic": (True, False, False)}
    relaxed = halvix.relax(image, source="heat", filled_mask=True, **options)
    options["periodic"] = options["periodic"][::-1]
    expected = halvix.relax(volume, spacing=(3, 2, 1), source=0.01, **options)
    assert_array_equal(relaxed["f"], expected.ravel())
    assert (relaxed["Filled"].sum(), relaxed.field_data["Converged"][0]) == (64, 1)
    assert np.isnan(image["f"]).sum() == 64 and "place" in relaxed.point_data


def test_hidden_cells_are_filled_as_advised():
    heights = pv.ImageData(dimensions=(9, 8, 1))
    ramp = np.tile(np.arange(8.0), 7)
    hole = np.isin(np.arange(56), [19, 20])
    heights.cell_data["z"] = np.where(hole, -9999, ramp)
    heights.cell_data["vtkGhostType"] = (32 * hole).astype("u1")
    with pytest.warns(halvix.HalvixWarning) as caught:
        halvix.relax(heights)
    assert "set fill_hidden_samples to True" in str(caught[0].message)
    filled = halvix.relax(heights, fill_hidden_samples=True)
    assert_allclose(filled.cell_data["z"], ramp, atol=1e-4)
    assert not filled.cell_data["vtkGhostType"].any() and heights.cell_data["vtkGhostType"].any()


def test_the_blocks_of_a_scan_are_one_cloud(scan, backend):
    blocks = pv.MultiBlock([pv.PolyData(scan[:1000]), pv.PolyData(scan[1000:])])
    blocks[0]["pin"] = scan[:1000, 0] > 0
    pinned = np.pad(scan[:1000, 0] > 0, (0, 2000))
    smoothed = halvix.smooth_points(blocks, pinned="pin", displacement=True, backend=backend)
    expected, edges = halvix.smooth_points(scan, pinned=pinned, graph=True, backend=backend)
    assert_array_equal(np.concatenate([block.points for block in smoothed]), expected)
    assert_allclose(smoothed[1]["Displacement"], (expected - scan)[1000:])
    graphs = halvix.smooth_points(blocks, pinned="pin", graph=True, backend=backend)
    ends = np.concatenate([graph.points[graph.lines.reshape(-1, 3)[:, 1:]] for graph in graphs])
    assert_array_equal(ends, expected[edges])
    neighbours = halvix.nearest_neighbors(blocks, 2, backend=backend)
    assert_array_equal(neighbours[1]["NeighborIds"], cKDTree(scan).query(scan[1000:], 3)[1][:, 1:])


def test_particles_give_an_image_with_their_measurements_but_not_their_ids(scan, backend):
    cloud = pv.PolyData(scan)
    cloud["m"], cloud["Density"], cloud["atom_id"] = scan[:, 0] + 2, scan[:, 1], np.arange(3000)
    found = halvix.particles_to_grid(cloud, (10, 11, 12), mass="m", backend=backend)
    expected = halvix.particles_to_grid(
        scan, (10, 11, 12), mass=scan[:, 0] + 2, arrays={"y": scan[:, 1]}, backend=backend
    )
    assert found.point_data.keys() == ["Density", "m", "ParticleDensity", "vtkValidPointMask"]
    assert (found.origin, found.spacing) == (expected.origin, expected.spacing)
    assert_array_equal(found["Density"], expected.density.ravel("F"))
    assert_array_equal(found["ParticleDensity"], expected.averages["y"].ravel("F"))


def test_a_number_stands_for_an_array_of_it(image, scan):
    cloud = pv.PolyData(scan)
    densities = [halvix.particles_to_grid(cloud, 8, mass=mass)["Density"] for mass in (None, 0.1)]
    assert_allclose(densities[0], 10 * densities[1])
    image["heat"] = np.full(image.n_points, 0.5)
    by_number, by_name = (
        halvix.relax(image, source=1, conductivity=2),
        halvix.relax(image, source="heat"),
    )
    assert_allclose(by_number["f"], by_name["f"], rtol=1e-3, atol=1e-3)


def test_pyvistas_active_scalars_may_be_on_the_cells(image):
    image.cell_data["k"] = np.where(np.arange(image.n_cells) == 700, np.nan, 2)
    image.set_active_scalars("k")
    relaxed = halvix.relax(image)
    assert_allclose(relaxed["k"], 2)
    assert_array_equal(relaxed["f"], image["f"])


def test_pyvistas_booleans_and_complex_numbers_keep_their_types(image):
    image["high"], image["wave"] = image.points[:, 0] > 20, image.points[:, 0] * 1j
    surface = halvix.contour(pv.MultiBlock([image]), 0.3, array="f")[0]
    assert surface["high"].dtype == bool
    assert_allclose(surface["wave"], surface.points[:, 0] * 1j, atol=1e-4)
    assert_array_equal(halvix.relax(image)["high"], image["high"], strict=True)


def test_the_surfaces_of_amr_are_a_multiblock():
    pulse = vtk.vtkAMRGaussianPulseSource()
    pulse.Update()
    with pytest.warns(halvix.HalvixWarning, match="cracks or caps between blocks"):
        surfaces = halvix.contour(pulse.GetOutput(), 1e-6, array="Gaussian-Pulse")
    assert surfaces.IsA("vtkMultiBlockDataSet") and surfaces.GetNumberOfCells() > 0
