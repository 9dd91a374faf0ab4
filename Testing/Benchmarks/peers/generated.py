# SPDX-License-Identifier: BSD-3-Clause
"""The benchmark program's inputs, made again with NumPy."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

SHORTS_PER_UNIT = 20000


def mixed(bits: Any) -> Any:
    """mixBits of Primitives/Bits.h, in place."""
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits


def noise(count: int) -> Any:
    """noiseOf of Testing/Support/Systems.h, for the numbers below `count`."""
    bits = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed(bits) >> np.uint64(11)) / 2**53


def sphere(count: int) -> Any:
    """Points on the unit sphere in random order, with radial noise of half their mean spacing."""
    random = np.random.default_rng(1)
    directions = random.normal(size=(count, 3))
    radii = 1 + np.sqrt(np.pi / count) * random.normal(size=count)
    return (directions * (radii / np.linalg.norm(directions, axis=1))[:, None]).astype(np.float32)


def holes(size: int) -> tuple[Any, Any]:
    """The wave of Testing/Support/Systems.h, and where its holes are."""
    y, x = np.ogrid[:size, :size]
    step = 2 * np.pi / size
    field = np.sin(2 * step * x) * np.cos(step * y) + np.sin(step * y)
    missing = np.zeros((size, size), bool)
    for centre_x, centre_y, _, radius in noise(200).reshape(50, 4) * size / [1, 1, 1, 8]:
        rows = slice(max(0, int(centre_y - radius)), int(centre_y + radius) + 1)
        missing[rows] |= (x - centre_x) ** 2 < radius**2 - (y[rows] - centre_y) ** 2
    return field, missing


def gyroid_values(size: int, periods: int, shorts: bool = False) -> Any:
    angles = np.linspace(0, 2 * np.pi * periods, size)
    sine, cosine = np.sin(angles), np.cos(angles)
    values = np.empty((size, size, size), np.int16 if shorts else np.float32)
    in_plane = np.outer(cosine, sine)

    def fill(k: int) -> None:
        plane = in_plane + (sine * cosine[k])[:, None]
        plane += sine[k] * cosine
        values[k] = plane * SHORTS_PER_UNIT if shorts else plane

    with ThreadPoolExecutor() as threads:
        list(threads.map(fill, range(size)))
    return values


def isovalue(step: int, shorts: bool = False) -> float:
    value = 0.3 + 1e-3 * step
    return round(value * SHORTS_PER_UNIT) + 0.5 if shorts else value
