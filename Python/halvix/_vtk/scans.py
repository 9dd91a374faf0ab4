# SPDX-License-Identifier: BSD-3-Clause
"""Cleans the points of all leaves of a dataset as one cloud."""

from collections.abc import Iterator
from typing import Any

from vtkmodules.vtkCommonCore import vtkTypeInt64Array

from .. import _core
from .._calls import Call
from . import datasets, leaves_of
from .arrays import FIELD, POINTS, Choice, adopted
from .removal import without_points
from .smoothing import read_sources, with_moved_points


def _run(call: Call, method: str, parameters: Any, pinned: Choice | None = None) -> Any:
    sources = call.prepare(read_sources, call.dataset, pinned, _core.ScanSource)
    return call.run(sources, parameters, method=method)


def _copies(call: Call) -> Iterator[tuple[Any, int, int]]:
    """A shallow copy of each leaf, and the range of its points among all."""
    first = 0
    for leaf in leaves_of(call.dataset):
        end = first + leaf.GetNumberOfElements(POINTS)
        yield datasets.shallow_copy_of(leaf), first, end
        first = end


def outliers_of_dataset(call: Call, parameters: Any) -> Any:
    found, removes = _run(call, "find_outliers", parameters), not parameters.generate_distances
    outputs = []
    for copy, first, end in _copies(call):
        output = copy
        if copy.IsA("vtkPointSet"):
            total = vtkTypeInt64Array()
            total.SetName("OutlierCount")
            total.InsertNextValue(found.count)
            copy.GetFieldData().AddArray(total)
            datasets.set_field_data(copy, "OutlierThreshold", [found.threshold])
            flags = found.outliers.sliced(first, end)
            if removes:
                output = without_points(copy, flags)
            else:
                distances = found.mean_distances.sliced(first, end)
                copy.GetPointData().AddArray(adopted(flags, 1, "Outlier"))
                copy.GetPointData().AddArray(adopted(distances, 1, "MeanDistance"))
                copy.GetPointData().SetActiveScalars("Outlier")
        outputs.append(output)
    datasets.warn_of_replacing(call, [] if removes else ["Outlier", "MeanDistance"])
    datasets.warn_of_replacing(call, ["OutlierCount", "OutlierThreshold"], FIELD)
    return datasets.assembled(call, outputs)


def normals_of_dataset(call: Call, parameters: Any) -> Any:
    found, outputs = _run(call, "estimate_normals", parameters), []
    for copy, first, end in _copies(call):
        if copy.IsA("vtkPointSet"):
            arrays = copy.GetPointData()
            arrays.AddArray(adopted(found.normals.sliced(3 * first, 3 * end), 3, "Normals"))
            arrays.AddArray(adopted(found.curvatures.sliced(first, end), 1, "Curvature"))
            arrays.SetActiveNormals("Normals")
        outputs.append(copy)
    datasets.warn_of_replacing(call, ["Normals", "Curvature"])
    return datasets.assembled(call, outputs)


def denoise_dataset(call: Call, pinned: Any, parameters: Any) -> Any:
    choice = None if pinned is None else Choice.of("Pinned", pinned).on(POINTS)
    found, outputs = _run(call, "denoise", parameters, choice), []
    for leaf, moved in zip(leaves_of(call.dataset), found.sources, strict=True):
        outputs.append(with_moved_points(leaf, moved))
        datasets.set_field_data(outputs[-1], "Noise", [found.noise])
    datasets.warn_of_replacing(call, ["Displacement"] * parameters.displacement)
    datasets.warn_of_replacing(call, ["Noise"], FIELD)
    return datasets.assembled(call, outputs)
