# SPDX-License-Identifier: BSD-3-Clause
"""The surfaces of label maps, against NumPy's counts and VTK's surface nets."""

import halvix
import numpy as np
import pytest

LABELS = np.random.default_rng(1).integers(4, size=(5, 4, 3)).repeat(3, 0).repeat(2, 1).repeat(4, 2)


@pytest.mark.parametrize("spacing", [(1, 2, 3), (1, -2, 3)])
def test_each_label_encloses_its_voxels(kind, spacing):
    image = kind.make(np.asfortranarray(LABELS))
    mesh, table = halvix.label_surfaces(
        image, spacing=spacing, origin=(7, 0, 0), iterations=0, backend=kind.backend
    )
    vertices, faces, sides = map(kind.read, (*mesh, mesh.boundary_labels))
    counts = np.bincount(LABELS.ravel())[1:]
    np.testing.assert_equal([table["Voxels"], table["Volume"]], [counts, 6 * counts])
    cones = np.linalg.det(vertices[faces].astype(float)) / 6
    volumes = np.bincount(sides[:, 0], cones, 4) - np.bincount(sides[:, 1], cones, 4)
    np.testing.assert_allclose(volumes[1:], 6 * counts)
    assert (vertices[:, 0].min(), vertices[:, 0].max()) == (6.5, 21.5)


def test_the_faces_are_those_of_vtks_surface_nets():
    pv = pytest.importorskip("pyvista")
    from vtkmodules.vtkFiltersCore import vtkSurfaceNets3D

    padded = np.pad(LABELS, 2)
    image = pv.ImageData(dimensions=padded.shape, spacing=(1, 2, 3))
    image["label"] = padded.ravel(order="F")
    peer = vtkSurfaceNets3D(smoothing=False, input_data=image)
    peer.GenerateLabels(3, 1, 3)
    peer.Update()
    found = halvix.label_surfaces(image, iterations=0).surface
    np.testing.assert_equal(
        *(np.unique(mesh.points, axis=0) for mesh in (found, pv.wrap(peer.GetOutput())))
    )
    assert found.n_cells == 2 * peer.GetOutput().GetNumberOfCells()
    blocks, table = halvix.label_surfaces(image, split_by_label=True)
    assert blocks.keys() == ["Label 1", "Label 2", "Label 3"]
    np.testing.assert_allclose([block.area for block in blocks], table["Area"], rtol=1e-5)


def test_what_is_no_label_is_named():
    with pytest.raises(halvix.BadInputError, match=r"halvix\.contour"):
        halvix.label_surfaces(LABELS / 2)
    with pytest.raises(halvix.BadInputError, match="background has 0"):
        halvix.label_surfaces(LABELS, background=0.5)
    with pytest.raises(halvix.BadInputError, match="needs 3 axes"):
        halvix.label_surfaces(LABELS[0])
    for background in ([0, 1], [], None, "0"):
        with pytest.raises(halvix.BadInputError, match=r"^background .* whole number"):
            halvix.label_surfaces(LABELS, background=background)
    with pytest.raises(halvix.BadInputError, match="does not name one label"):
        halvix.label_surfaces(LABELS, labels=[2.0**60])
    with pytest.raises(halvix.BadInputError, match="not of unsigned 64-bit"):
        halvix.label_surfaces(LABELS, background=2**64 - 1)


def labels_of(image, **keywords):
    return halvix.label_surfaces(image, **keywords).table["Label"].tolist()


def test_labels_keep_all_64_bits():
    values = [7, 2**63 + 5, 2**64 - 1]
    image = np.array(values, np.uint64).reshape(3, 1, 1)
    mesh, table = halvix.label_surfaces(image)
    assert table["Label"].tolist() == values
    between = {tuple(pair) for pair in mesh.boundary_labels.tolist() if pair[1]}
    assert between == {(7, 2**63 + 5), (2**63 + 5, 2**64 - 1)}
    assert labels_of(image, background=2**64 - 1) == values[:2]
    assert labels_of(image, labels={7, 2**63 + 5}) == values[:2]
    assert labels_of(np.ma.masked_equal(image, 7)) == values[1:]
    pv = pytest.importorskip("pyvista")
    dataset = pv.ImageData(dimensions=(3, 1, 1))
    dataset["label"] = image.ravel()
    blocks = halvix.label_surfaces(dataset, split_by_label=True).surface
    assert blocks.keys() == [f"Label {value}" for value in values]
    assert [{*block["BoundaryLabels"][:, 0].tolist()} for block in blocks] == [{v} for v in values]


def test_a_huge_marker_is_background():
    image = np.where(LABELS == 2, np.finfo(np.float32).min, LABELS).astype(np.float32)
    with pytest.warns(halvix.HalvixWarning, match="count as background"):
        assert labels_of(image) == [1, 3]


def test_partitions_are_one_image_and_blocks_are_not():
    pv = pytest.importorskip("pyvista")

    def part(first, end):
        image = pv.ImageData(dimensions=LABELS[first:end].shape, origin=(first, 0, 0))
        image["label"] = LABELS[first:end].ravel(order="F")
        return image

    whole, parts = part(0, 15), [part(0, 8), part(7, 15)]
    expected, found = (
        halvix.label_surfaces(data, split_by_label=True)
        for data in (whole, pv.PartitionedDataSet(parts))
    )
    np.testing.assert_equal(dict(found.table), dict(expected.table))
    assert [one.n_points for one in found.surface] == [one.n_points for one in expected.surface]
    with pytest.warns(halvix.HalvixWarning, match="continues from one block"):
        halvix.label_surfaces(pv.MultiBlock(parts))
