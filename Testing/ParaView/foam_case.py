# SPDX-License-Identifier: BSD-3-Clause
"""Writes an OpenFOAM case of hexahedra and polyhedra, whole and decomposed, with a moving ball."""

import itertools
from pathlib import Path

import numpy as np

SIDE, TIMES = 12, (1, 2, 3)


def center_at(time):
    return np.array([4.4 + 0.8 * time, 6.1, 5.9])


def cell_numbers():
    """For each cube. Half of the pairs along x are one cell with ten faces."""
    numbers = np.arange(SIDE**3).reshape([SIDE] * 3)
    joins = np.random.default_rng(1).random(numbers[1::2].shape) < 0.5
    numbers[1::2][joins] = numbers[::2][joins]
    return np.unique(numbers, return_inverse=True)[1].reshape(numbers.shape)


def write(path, kind, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    header = f"version 2.0; format ascii; class {kind}; object {path.name};"
    path.write_text(f"FoamFile\n{{\n{header}\n}}\n{body}\n")


def listed(items):
    texts = [f"({' '.join(map(str, item))})" if np.ndim(item) else str(item) for item in items]
    return f"{len(texts)}\n(\n" + "\n".join(texts) + "\n)"


def faces_of(numbers, is_own):
    """For each patch, and for the inner faces under None: (owner, neighbour, corners)."""
    patches = {None: [], "walls": [], "others": []}
    for cube, axis, side in itertools.product(np.ndindex(numbers.shape), range(3), (-1, 1)):
        step, u, v = np.roll(np.eye(3, dtype=int), -axis, axis=0)
        cell, beyond = numbers[cube], cube + side * step
        other = numbers[tuple(beyond)] if 0 <= beyond[axis] < SIDE else -1
        if is_own[cell] and not (other >= 0 and is_own[other] and other <= cell):
            first = cube + step * (side > 0)
            corners = [tuple(first + along) for along in (0, u, u + v, v)][::side]
            patch = "walls" if other < 0 else None if is_own[other] else "others"
            patches[patch].append((cell, other, corners))
    return {name: sorted(faces) for name, faces in patches.items() if faces}


def write_part(folder, numbers, is_own):
    patches, local = faces_of(numbers, is_own), np.cumsum(is_own) - 1
    faces = [face for patch in patches.values() for face in patch]
    points = {point: at for at, point in enumerate(sorted({p for *_, f in faces for p in f}))}
    mesh = folder / "constant" / "polyMesh"
    write(mesh / "points", "vectorField", listed(points))
    write(
        mesh / "faces",
        "faceList",
        listed([f"4{listed(map(points.get, f))[1:]}" for *_, f in faces]),
    )
    write(mesh / "owner", "labelList", listed([local[face[0]] for face in faces]))
    write(mesh / "neighbour", "labelList", listed([local[face[1]] for face in patches[None]]))
    starts = dict(
        zip(patches, itertools.accumulate(map(len, patches.values()), initial=0), strict=False)
    )
    kinds = {"walls": "wall", "others": "processor"}
    outer = [
        f"{name} {{ type {kinds[name]}; nFaces {len(patches[name])}; startFace {starts[name]}; }}"
        for name in patches
        if name
    ]
    write(mesh / "boundary", "polyBoundaryMesh", listed(outer))

    sums = [np.bincount(numbers.ravel(), axis.ravel() + 0.5) for axis in np.indices(numbers.shape)]
    middles = (np.transpose(sums) / np.bincount(numbers.ravel())[:, None])[is_own]
    borders = " ".join(f"{name} {{ type zeroGradient; }}" for name in patches if name)
    for time in TIMES:
        offsets = middles - center_at(time)
        distances = np.linalg.norm(offsets, axis=1)
        whirl = np.cross([0, 0, 1], offsets) * np.exp(-(distances[:, None] ** 2) / 8)
        for name, kind, values in (("p", "scalar", -distances), ("U", "vector", whirl)):
            write(
                folder / str(time) / name,
                f"vol{kind.title()}Field",
                f"dimensions [0 0 0 0 0 0 0];\ninternalField nonuniform List<{kind}>\n"
                f"{listed(values)};\nboundaryField {{ {borders} }}",
            )


def write_case(folder, parts):
    """Returns the file to open."""
    folder, numbers = Path(folder), cell_numbers()
    cells = np.arange(numbers.max() + 1)
    write_part(folder, numbers, cells >= 0)
    for part in range(parts):
        write_part(folder / f"processor{part}", numbers, cells * parts // len(cells) == part)
    write(folder / "system" / "controlDict", "dictionary", "")
    (folder / "case.foam").touch()
    return str(folder / "case.foam")
