# SPDX-License-Identifier: BSD-3-Clause
"""Halvix's functions on NumPy's arrays. CuPy's and PyTorch's go in just the same."""

import halvix
import numpy as np

i, j, k = np.ogrid[-1:1:100j, -1:1:100j, -1:1:100j]
volume = 1 - np.sqrt(i**2 + j**2 + k**2)

vertices, faces, normals, values = halvix.contour(volume, 0.3, spacing=0.02)
print(len(faces), "triangles:", halvix.last_report())

cache = halvix.Cache()
surfaces = [halvix.contour(volume, level, cache=cache) for level in (0.2, 0.4, 0.6)]

heights = volume[50].copy()
heights[20:30, 60:80] = np.nan
filled = halvix.relax(heights)

scan = vertices + np.random.default_rng(1).normal(scale=0.004, size=vertices.shape)
smoothed = halvix.smooth_points(scan, progress=True)
distances, indices = halvix.nearest_neighbors(smoothed, 8)

grid = halvix.particles_to_grid(smoothed, 64, arrays={"spacing": distances.mean(axis=1)})
shell = halvix.contour(grid.density, spacing=grid.spacing, origin=grid.origin)
