# SPDX-License-Identifier: BSD-3-Clause
"""The contour of meshes and the gradient, against SciPy, NumPy and PyPI's VTK."""

import halvix
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import Voronoi

pv = pytest.importorskip("pyvista")
pytest.importorskip("pyvista.examples")


@pytest.fixture
def voronoi(random):
    """The cells of random seeds, whose faces turn either way."""
    diagram = Voronoi(random.uniform(-1.6, 1.6, (3000, 3)))
    faces = {seed: [] for seed in np.flatnonzero(np.linalg.norm(diagram.points, axis=1) < 1.2)}
    for seeds, corners in zip(diagram.ridge_points, diagram.ridge_vertices, strict=True):
        for seed in faces.keys() & {*seeds}:
            faces[seed] += [[len(corners), *corners]]
    streams = [[len(cell), *np.concatenate(cell)] for cell in faces.values()]
    cells = np.concatenate([[len(stream), *stream] for stream in streams])
    return pv.UnstructuredGrid(cells, [pv.CellType.POLYHEDRON] * len(faces), diagram.vertices)


def test_a_ball_in_voronoi_cells_is_closed(voronoi, backend):
    voronoi["distance"] = np.linalg.norm(voronoi.points, axis=1)
    ball = halvix.contour(voronoi, 0.8, inside_out=True, backend=backend)
    assert halvix.last_report().backend == backend
    faces = ball.regular_faces
    edges = np.stack([faces, np.roll(faces, 1, axis=1)], axis=2).reshape(-1, 2)
    assert sorted(edges.tolist()) == sorted(edges[:, ::-1].tolist())
    assert np.linalg.det(ball.points[faces]).sum() / 6 == pytest.approx(4.18879 * 0.8**3, rel=0.05)
    assert np.mean(ball["Normals"] * ball.points) * 3 / 0.8 > 0.97


def test_a_linear_field_on_voronoi_cells_has_its_exact_gradient(voronoi, backend, random):
    slope = random.normal(size=(3, 3))
    voronoi["flow"] = voronoi.points @ slope.T
    found = halvix.gradient(voronoi, array="flow", backend=backend)["Gradient"]
    is_used = np.isin(np.arange(voronoi.n_points), voronoi.cell_connectivity)
    assert_allclose(found[is_used] - slope.ravel(), 0, atol=1e-8)
    assert np.isnan(found[~is_used]).all()


@pytest.mark.parametrize("cell", ["Tetrahedron", "Voxel", "Hexahedron", "Wedge", "Pyramid"])
def test_each_case_of_a_cell_has_vtks_triangles(cell):
    mesh = getattr(pv.examples.cells, cell)()
    for pattern in range(1, 2**mesh.n_points - 1):
        mesh["f"] = (pattern >> np.arange(mesh.n_points) & 1).astype(float)
        surfaces = halvix.contour(mesh, 0.4, array="f"), mesh.contour([0.4], "f")
        found, expected = (
            np.unique(one.cell_centers().points.round(5), axis=0) for one in surfaces
        )
        assert_allclose(found, expected, atol=2e-5)


def test_a_cache_keeps_the_mesh_for_a_new_field(backend):
    mesh = pv.ImageData(dimensions=(9, 9, 9)).triangulate()
    cache = halvix.Cache()
    for axis in range(3):
        mesh["f"] = mesh.points[:, axis].copy()
        plane = halvix.contour(mesh, 2.5, array="f", cache=cache, backend=backend)
        assert_allclose(plane.points[:, axis], 2.5)
        assert not halvix.last_report().reused_input
        halvix.contour(mesh, 3.5, array="f", cache=cache, backend=backend)
        assert halvix.last_report().reused_input
    mesh.points = 2 * mesh.points
    assert_allclose(halvix.contour(mesh, 2.5, array="f", cache=cache).points[:, 2], 5)


def test_grids_meshes_and_quadratic_cells_go_together():
    image = pv.ImageData(dimensions=(5, 5, 5))
    blocks = pv.MultiBlock([image, image.triangulate(), pv.examples.cells.QuadraticTetrahedron()])
    for block in blocks:
        block["flow"] = np.cross([0, 0, 2], block.points)
    rates = halvix.gradient(blocks, array="flow", gradient=False, q_criterion=True)
    for block in rates:
        assert_allclose(block["Q Criterion"], 4, rtol=1e-5)
    planes = halvix.contour(blocks[:2], 3, array="flow", component=1, global_ids=True)
    ids = np.concatenate([plane["GlobalIds"] for plane in planes])
    assert len({*ids}) == len(ids) > 50


@pytest.mark.parametrize("shape", [(9,), (7, 8), (5, 6, 7)])
def test_the_gradient_of_an_array_is_numpys(kind, random, shape):
    field, spacing = random.random(shape), [0.5, -2, 3][: len(shape)]
    found = halvix.gradient(kind.make(field), spacing=spacing, backend=kind.backend)
    expected = [np.gradient(field, step, axis=axis) for axis, step in enumerate(spacing)]
    assert_allclose(kind.read(found.gradient), np.stack(expected, axis=-1))
    assert found.q_criterion is None


def test_the_rates_of_a_flow_follow_from_numpys_gradient(kind, random):
    flow = random.random((5, 6, 7, 3))
    wanted = {"divergence": True, "vorticity": True, "q_criterion": True}
    found = halvix.gradient(kind.make(flow), backend=kind.backend, **wanted)
    slope = np.stack(np.gradient(flow, axis=(0, 1, 2)), axis=-1)
    turn = slope - slope.swapaxes(-1, -2)
    q = -np.einsum("...ij,...ji", slope, slope) / 2
    expected = slope, np.einsum("...ii", slope), turn[..., [2, 0, 1], [1, 2, 0]], q
    for ours, theirs in zip(found, expected, strict=True):
        assert_allclose(kind.read(ours), theirs, atol=1e-12)
    with pytest.raises(halvix.BadInputError, match="q_criterion need an array with 3"):
        halvix.gradient(flow[..., :2], q_criterion=True)
