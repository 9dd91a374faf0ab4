# SPDX-License-Identifier: BSD-3-Clause
"""Halvix's functions on PyVista's datasets."""

import halvix
import numpy as np
import pyvista

surface = halvix.contour(pyvista.Wavelet(), 157, array="RTData")
print(surface.n_cells, "triangles on", surface.field_data["HalvixBackend"][0])

scan = pyvista.Sphere(radius=1, theta_resolution=100, phi_resolution=100)
scan.points += np.random.default_rng(1).normal(scale=0.01, size=scan.points.shape)
smoothed = halvix.smooth_points(scan)
before, after = (np.linalg.norm(mesh.points, axis=1).std() for mesh in (scan, smoothed))
print(f"The noise fell from {before:.3f} to {after:.3f}")
