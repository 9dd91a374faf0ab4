# SPDX-License-Identifier: BSD-3-Clause
"""The smoother's method in NumPy and SciPy, in double."""

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial import cKDTree


def squared(ways):
    return ways[..., 0] ** 2 + ways[..., 1] ** 2 + ways[..., 2] ** 2


def nearest(sites, count):
    """The sites are sorted by x, y and z, so their numbers break ties."""
    found = cKDTree(sites).query(sites, count + 20)[1][:, 1:]
    distances = squared(sites[found] - sites[:, None])
    order = np.lexsort((found, distances))
    distances = np.take_along_axis(distances, order, axis=1)
    assert (distances[:, count - 1] < distances[:, -1]).all(), "Ties go on past what was found."
    return np.take_along_axis(found, order, axis=1)[:, :count]


def edges_of(sites, count, ratio):
    candidates = nearest(sites, count)
    ways = sites[candidates] - sites[:, None]
    kept = np.ones(candidates.shape, bool)
    for place in range(1, count):
        edge = ways[:, place, None]
        offsets = ways[:, :place] - edge / 2
        axial = np.einsum("ijk,ik->ij", offsets, edge[:, 0]) ** 2 / squared(edge)
        inside = axial + (squared(offsets) - axial) / ratio**2 < squared(edge) / 4
        kept[:, place] = ~inside.any(axis=1)
    return np.nonzero(kept)[0], candidates[kept]


def smoothed(points):
    """At the defaults."""
    sites, site_of = np.unique(points.astype(float) + 0.0, axis=0, return_inverse=True)
    starts, ends = edges_of(sites, 40, 0.65)
    side = np.ptp(sites, axis=0).max()
    weights = csr_matrix((np.ones(len(ends)), ends, np.searchsorted(starts, range(len(sites) + 1))))
    weights.resize(len(sites), len(sites))
    centre = sites.mean(axis=0)
    sites = sites - centre
    for factor in (0.63, -0.64) * 75:
        lengths = [np.square(axis[ends] - axis[starts]) for axis in sites.T.copy()]
        weights.data = np.exp(-np.sum(lengths, axis=0) / side**2)
        sites += factor * (weights @ sites / (weights @ np.ones((len(sites), 1))) - sites)
    return (sites + centre)[site_of.ravel()]
