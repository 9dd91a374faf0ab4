# SPDX-License-Identifier: BSD-3-Clause
"""Contours, scan smoothing, field relaxation and particles, on GPUs or the CPU.

The functions take NumPy arrays, arrays with DLPack (CuPy, PyTorch, JAX) and VTK's or PyVista's
datasets. They return the same kind of thing, in the same place:

    contour            isosurfaces and isolines
    gradient           gradients, and the vorticity and Q-criterion of a flow
    label_surfaces     the surfaces of all labels of an image
    surface_parts      numbers, measures and selects the parts of a surface
    smooth_surface     smooths a surface
    decimate           reduces the number of triangles
    remove_outliers    removes the stray points of a scan
    denoise            removes noise from a scan, and keeps its edges
    point_normals      the normals of a scan
    smooth_points      smooths a scan by Taubin's steps
    fill_holes         fills the holes of maps, photographs and volumes
    effective_conductivity  of a sample of voxels, with its tortuosity factor
    relax              finds steady states
    particles_to_grid  density and averages on a grid
    count_neighbors    counts, number densities and the radial distribution
    find_clusters      friends of friends
    nearest_neighbors  the k nearest of each point

All take the options of `halvix.Execution`. A package that was built on a VTK with headers also has
the VTK classes, such as `vtkHalvixContour`.
"""

from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from . import _build
from .errors import (
    BadInputError,
    DeviceError,
    HalvixError,
    HalvixWarning,
    NoDeviceError,
    OutOfDeviceMemoryError,
    OutOfHostMemoryError,
)

__version__ = _build.VERSION
__all__ = [
    "BadInputError",
    "DeviceError",
    "HalvixError",
    "HalvixWarning",
    "NoDeviceError",
    "OutOfDeviceMemoryError",
    "OutOfHostMemoryError",
]

if find_spec("halvix._core"):
    from ._analysis import Clusters, NeighborCounts, count_neighbors, find_clusters
    from ._calls import Cache, Execution, Report, last_report
    from ._conduction import Conduction, effective_conductivity
    from ._contour import Surface, contour
    from ._gradient import Derivatives, gradient
    from ._gridding import Grid, particles_to_grid
    from ._holes import Filled, fill_holes
    from ._labels import label_surfaces
    from ._neighbors import Neighbors, nearest_neighbors
    from ._process import release_memory
    from ._relaxation import Relaxed, relax
    from ._scans import Denoised, Normals, Outliers, denoise, point_normals, remove_outliers
    from ._smoothing import smooth_points
    from ._surfaces import Mesh, Parts, decimate, smooth_surface, surface_parts

    __all__ += [
        "Cache",
        "Clusters",
        "Conduction",
        "Denoised",
        "Derivatives",
        "Execution",
        "Filled",
        "Grid",
        "Mesh",
        "NeighborCounts",
        "Neighbors",
        "Normals",
        "Outliers",
        "Parts",
        "Relaxed",
        "Report",
        "Surface",
        "contour",
        "count_neighbors",
        "decimate",
        "denoise",
        "effective_conductivity",
        "fill_holes",
        "find_clusters",
        "gradient",
        "label_surfaces",
        "last_report",
        "nearest_neighbors",
        "particles_to_grid",
        "point_normals",
        "relax",
        "release_memory",
        "remove_outliers",
        "smooth_points",
        "smooth_surface",
        "surface_parts",
    ]


def _classes() -> dict[str, type]:
    if not _build.CLASSES_VTK:
        raise ImportError(
            "This Halvix has no VTK classes, since it was built without VTK's headers. Use its "
            "functions, such as halvix.contour, which take VTK's datasets too."
        )
    present = import_module("vtkmodules.vtkCommonCore").vtkVersion.GetVTKVersion()
    # Loading a second VTK into the process would crash it.
    if not present.startswith(f"{_build.CLASSES_VTK}."):
        raise ImportError(
            f"The classes of this Halvix were built on VTK {_build.CLASSES_VTK}, and this Python "
            f"has {present}. Build Halvix again, with pip install --no-cache-dir."
        )
    members = vars(import_module("halvix.vtkHalvixFilters"))
    return {name: kind for name, kind in members.items() if name.startswith("vtkHalvix")}


# The functions work without the classes, so the reason is given only once a class is asked for.
with suppress(ImportError):
    globals().update(_classes())
    __all__ += _classes()


def __getattr__(name: str) -> Any:
    try:
        if name.startswith("vtkHalvix"):
            _classes()
        if name == "vtkHalvixSurfaceMapper":
            # It is loaded on demand, since it brings in VTK's rendering modules.
            return getattr(import_module("halvix.vtkHalvixRendering"), name)
    except ImportError as reason:
        raise AttributeError(str(reason)) from reason
    raise AttributeError(f"module 'halvix' has no attribute {name!r}")
