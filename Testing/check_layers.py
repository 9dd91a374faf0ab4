# SPDX-License-Identifier: BSD-3-Clause
"""Checks that includes point only down the layers, and that each source file names its licence.

Its arguments are the files, as paths from the root of the repository.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the lowest up. A folder may include itself and those of earlier rows.
LAYERS = [
    ["Core"],
    ["Device"],
    ["Primitives"],
    ["Comm"],
    ["Runtime"],
    ["Graph", "Mesh"],
    ["Spatial"],
    ["Unstructured"],
    [
        "Contour",
        "Gradient",
        "Labels",
        "Neighbors",
        "Particles",
        "Relaxation",
        "Smoothing",
        "Surfaces",
    ],
]
HEIGHTS = {folder: height for height, row in enumerate(LAYERS) for folder in row}

INCLUDE = re.compile(r'^#\s*include\s*["<]([^">]+)[">]', re.M)
OF_FRONTS = re.compile(r"vtk|pq[A-Z]|mpi\.h")
OF_PARAVIEW = re.compile(r"vtkSM[A-OQ-Z]|vtkSMP[a-z]|vtkPV|pq[A-Z]")
OF_VTK_ALONE = ["Filters", "Rendering"]


def fault_in_kernels(folder: str, header: str) -> str | None:
    if OF_FRONTS.match(header):
        return "Kernels uses neither VTK nor MPI"
    if header.startswith("../"):
        return "Kernels names its headers from halvix/"
    if not header.startswith("halvix/") or (other := header.split("/")[1]) == folder:
        return None
    if HEIGHTS.get(other, len(LAYERS)) >= HEIGHTS[folder]:
        return f"{other} does not lie below {folder}"
    return None


def faults_of(path: Path) -> Iterator[str]:
    source = path.read_text()
    if "SPDX-License-Identifier: BSD-3-Clause" not in "".join(source.splitlines()[:2]):
        yield "the SPDX line is missing"
    folder = path.parts[2] if path.parts[:2] == ("Kernels", "halvix") else None
    if folder and folder not in HEIGHTS:
        yield f"{folder} has no place in LAYERS"
        return
    for header in INCLUDE.findall(source):
        if folder and (fault := fault_in_kernels(folder, header)):
            yield f"it includes {header}, but {fault}"
        elif path.parts[0] in OF_VTK_ALONE and (OF_PARAVIEW.match(header) or "Plugin/" in header):
            yield f"it includes {header}, but {path.parts[0]} must build without ParaView"


def main() -> None:
    faults = [f"{name}: {fault}." for name in sys.argv[1:] for fault in faults_of(Path(name))]
    sys.exit("\n".join(faults) or None)


main()
