# SPDX-License-Identifier: BSD-3-Clause
"""The effective conductivity of each image of a dataset."""

from typing import Any

import numpy as np
from vtkmodules.vtkCommonCore import vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkTable

from .. import _core
from .._calls import Call
from .._conduction import columns_of, solve
from .._relaxation import Image
from .._structs import filled
from . import arrays, arrays_of, datasets, leaves_of, no_data
from .arrays import Choice
from .grids import IMAGES, grids_with, warn_of_adjoining


def _image_of(leaf: Any, choice: Choice, array: Any, on: int) -> Image:
    values = arrays.scalars_of(choice, array, leaf.GetNumberOfElements(on))
    flags = no_data.as_flags(no_data.hidden_samples_of(leaf, array, on))
    matrix = leaf.GetDirectionMatrix()
    problem = filled(
        _core.ConductionProblem,
        extent=datasets.extent_of(leaf, on),
        spacing=leaf.GetSpacing(),
        directions=[[matrix.GetElement(row, axis) for row in range(3)] for axis in range(3)],
        material=values,
        without_data=flags,
    )
    return Image(problem, [values], [], flags)


def _table_of(flows: list[Any], places: list[int] | None) -> Any:
    table, names = vtkTable(), vtkStringArray()
    names.SetName("Axis")
    for flow in flows:
        names.InsertNextValue("XYZ"[flow.axis])
    leaves = {} if places is None else {"Leaf": np.array(places, np.int64)}
    for column in (names, *arrays_of(datasets.table_of(columns_of(flows) | leaves).GetRowData())):
        table.AddColumn(column)
    return table


def conduct_dataset(call: Call, parameters: Any, name: Any, given: float | None) -> tuple[Any, Any]:
    choice = Choice.of("Material", name)
    grids = list(grids_with(call.dataset, choice, IMAGES))
    images = [_image_of(leaf, choice, array, on) for _, leaf, array, on in grids]
    samples, flows, places = solve(call, images, parameters, given), [], []
    warn_of_adjoining(call, [leaf for _, leaf, _, _ in grids])
    outputs = [datasets.shallow_copy_of(leaf) for leaf in leaves_of(call.dataset)]
    for (place, _, _, on), sample in zip(grids, samples, strict=True):
        for flow in sample.axes:
            ending = "XYZ"[flow.axis] if parameters.axis == _core.Axis.all else ""
            for stem, values, width in ("Potential", flow.potential, 1), ("Flux", flow.flux, 3):
                made = arrays.adopted(values, width, stem + ending)
                outputs[place].GetAttributes(on).AddArray(made)
                datasets.warn_of_replacing(call, [stem + ending], on)
            if flow.axis == sample.axes[0].axis:
                outputs[place].GetAttributes(on).SetActiveScalars("Potential" + ending)
            flows.append(flow)
            places.append(place)
    table = _table_of(flows, places if call.dataset.IsA("vtkCompositeDataSet") else None)
    return datasets.assembled(call, outputs), table
