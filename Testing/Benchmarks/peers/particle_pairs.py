# SPDX-License-Identifier: BSD-3-Clause
"""freud's radial distribution, or jz-tree's friends of friends, in the periodic unit cube.

The arguments are the job (freud, jztree, or halos with jz-tree) and the number of particles.
"""

import importlib
import importlib.metadata
import sys
from typing import Any

import numpy as np
from generated import noise
from timing import report, timed, timed_once


def with_freud(points: Any) -> None:
    """Only the distribution is timed, and not the counts or densities that Halvix gives too."""
    freud = importlib.import_module("freud")
    radius = (50 / (4 * np.pi / 3) / len(points)) ** (1 / 3)
    box, centred = freud.box.Box.cube(1), points - np.float32(0.5)
    distribution = freud.density.RDF(50, radius)
    milliseconds, _ = timed_once(
        lambda: distribution.compute(freud.locality.AABBQuery(box, centred))
    )
    pairs = float(distribution.bin_counts.sum(dtype=float))
    report(milliseconds, f"freud {freud.__version__}", result=pairs)


def with_jztree(points: Any) -> None:
    """Its labels stay in its own order, and it neither counts nor measures the clusters."""
    jax, labels_of = (
        importlib.import_module("jax"),
        importlib.import_module("jztree.fof").fof_labels,
    )
    there, length = jax.block_until_ready(jax.device_put(points)), 0.7 / len(points) ** (1 / 3)
    milliseconds, (_, labels) = timed(
        lambda _: jax.block_until_ready(labels_of.jit(there, rlink=length, boxsize=1.0))
    )
    clusters = float((labels == jax.numpy.arange(len(points))).sum())
    report(milliseconds, f"jz-tree {importlib.metadata.version('jztree')}", result=clusters)


def halos_with_jztree(points: Any) -> None:
    """The whole job, from the host to a table there. Unlike Halvix, it downloads no labels."""
    jax, fof, data = map(importlib.import_module, ("jax", "jztree.fof", "jztree.data"))
    length = 0.7 / len(points) ** (1 / 3)

    def find(_step: int) -> Any:
        particles = data.ParticleData(pos=jax.device_put(points), mass=jax.numpy.float32(1))
        _, found = fof.fof_and_catalogue.jit(particles, rlink=length, boxsize=1.0)
        count = int(found.ngroups.sum())
        return jax.device_get([found.count[:count], found.mass[:count], found.com_pos[:count]])

    milliseconds, halos = timed(find)
    report(milliseconds, f"jz-tree {importlib.metadata.version('jztree')}", result=len(halos[0]))


{"freud": with_freud, "jztree": with_jztree, "halos": halos_with_jztree}[sys.argv[1]](
    noise(3 * int(sys.argv[2])).astype(np.float32).reshape(-1, 3)
)
