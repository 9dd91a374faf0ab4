# SPDX-License-Identifier: BSD-3-Clause
"""Scans of known surfaces, with lengths in mean point spacings."""

from pathlib import Path

import numpy as np
from scipy.spatial import cKDTree

COUNT = 30_000


def lengths(vectors):
    return np.linalg.norm(vectors, axis=-1)


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def mesh_in(path):
    """The vertices and triangles of an OBJ file."""
    rows = [line.split() for line in Path(path).read_text().splitlines() if line.strip()]
    vertices = np.array([row[1:4] for row in rows if row[0] == "v"], float)
    faces = [[int(word.split("/")[0]) - 1 for word in row[1:]] for row in rows if row[0] == "f"]
    return vertices, np.array(faces)


def area_normals(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def distances_to(corners, points):
    """To the nearest of the 16 triangles whose middles are nearest."""
    near = corners[cKDTree(corners.mean(axis=1)).query(points, 16)[1]] - points[:, None, None]
    edges = np.roll(near, -1, axis=2) - near
    along = np.clip(-(near * edges).sum(-1) / (edges * edges).sum(-1), 0, 1)
    to_edges = lengths(near + along[..., None] * edges).min(axis=2)
    normals = np.cross(edges[:, :, 0], edges[:, :, 1])
    is_over = ((np.cross(near, edges) * normals[:, :, None]).sum(-1) >= 0).all(axis=2)
    to_planes = abs((near[:, :, 0] * normals).sum(-1)) / lengths(normals)
    return np.where(is_over, to_planes, to_edges).min(axis=1)


# Each of these gives random points, and the function that measures distances to the surface.


def on_mesh(random, path, count=COUNT):
    vertices, faces = mesh_in(path)
    areas = lengths(area_normals(vertices[faces]))
    corners = vertices[faces] / np.sqrt(areas.sum() / count)
    chosen = corners[random.choice(len(faces), count, p=areas / areas.sum())]
    points = np.einsum("ni,nij->nj", random.dirichlet([1, 1, 1], count), chosen)
    return points, lambda moved: distances_to(corners, moved)


def on_box(random, sides=((COUNT / 6) ** 0.5,) * 3):
    half = np.array(sides) / 2
    areas = 8 * half.prod() / half
    points = random.uniform(-1, 1, (round(areas.sum()), 3))
    axes = random.choice(3, len(points), p=areas / areas.sum())
    points[np.arange(len(points)), axes] = random.choice([-1, 1], len(points))

    def distances(moved):
        beyond = abs(moved) - half
        return abs(lengths(np.maximum(beyond, 0)) + np.minimum(beyond.max(axis=1), 0))

    return points * half, distances


def on_torus(random, count=COUNT):
    """Its tube has a third of its radius."""
    tube = np.sqrt(count / 12) / np.pi
    around, across = random.uniform(0, 2 * np.pi, (2, 2 * count))
    taken = np.flatnonzero(random.uniform(0, 4, 2 * count) < 3 + np.cos(across))[:count]
    around, across = around[taken], across[taken]
    radii = tube * (3 + np.cos(across))

    def distances(moved):
        return abs(np.hypot(lengths(moved[:, :2]) - 3 * tube, moved[:, 2]) - tube)

    return np.c_[radii * np.cos(around), radii * np.sin(around), tube * np.sin(across)], distances
