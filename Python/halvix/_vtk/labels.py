# SPDX-License-Identifier: BSD-3-Clause
"""Takes VTK's images to the search for label surfaces, and makes poly data of those."""

from typing import Any

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes, vtkMultiBlockDataSet, vtkPolyData

from .. import _core
from .._calls import Call
from .._structs import filled
from ..errors import BadInputError
from . import arrays, datasets, leaves_of, no_data
from .arrays import CELLS, Choice


def _image_of(leaf: Any, choice: Choice) -> Any:
    array, on = choice.find_in(leaf)
    if array is None or not datasets.has_elements(leaf):
        return _core.LabelImage()
    points, geometry = datasets.extent_of(leaf), datasets.geometry_of(leaf)
    origin = np.array(geometry.origin)
    for size, step in zip(points.size, geometry.steps, strict=True):
        origin += np.array(step) / 2 * (on == CELLS and size > 1)
    image = filled(
        _core.LabelImage,
        extent=datasets.extent_of(leaf, on),
        labels=arrays.scalars_of(choice, array, leaf.GetNumberOfElements(on)),
        hidden=no_data.as_flags(no_data.hidden_samples_of(leaf, array, on)),
        origin=origin.tolist(),
        steps=geometry.steps,
    )
    ghosts = no_data.with_ghost_bits(leaf, CELLS, vtkDataSetAttributes.DUPLICATECELL)
    image.own_all_but(points, no_data.as_flags(ghosts) or _core.Flags(), on == CELLS)
    return image


def _read(_call: Call, data: Any, choice: Choice) -> list[Any]:
    leaves = leaves_of(data)
    present = [*filter(datasets.has_elements, leaves)]
    if others := [leaf.GetClassName() for leaf in present if not leaf.IsA("vtkImageData")]:
        raise BadInputError(
            f"The input is or holds a {others[0]}, and this filter takes images. Put "
            "Resample To Image before this filter."
        )
    if present and all(choice.find_in(leaf)[0] is None for leaf in present):
        raise choice.missing_in(leaves)
    return [_image_of(leaf, choice) for leaf in leaves]


def _poly_data_of(surface: Any) -> Any:
    data = vtkPolyData()
    data.SetPoints(datasets.points_from(surface.points))
    if surface.connectivity.size > 0:
        data.SetPolys(datasets.cells_from(surface.offsets, surface.connectivity))
    data.GetCellData().AddArray(arrays.adopted(surface.boundary_labels, 2, "BoundaryLabels"))
    return data


def label_dataset(call: Call, parameters: Any, array: Any, splits: bool) -> tuple[Any, Any]:
    """The algorithm's result, and the dataset that is made of it."""
    result = call.run(call.prepare(_read, call.dataset, Choice.of("LabelArray", array)), parameters)
    if not splits:
        return result, datasets.assembled(call, [*map(_poly_data_of, result.surfaces)], False)
    blocks = vtkMultiBlockDataSet()
    for index, (row, surface) in enumerate(zip(result.table, result.split_by_label(), strict=True)):
        blocks.SetBlock(index, block := _poly_data_of(surface))
        blocks.GetMetaData(index).Set(blocks.NAME(), f"Label {row.label}")
        datasets.set_field_data(block, "HalvixBackend", [call.summary])
    if not result.table:
        # Overlapping Cells Detector hangs on a dataset without any block.
        blocks.SetBlock(0, vtkPolyData())
    datasets.set_field_data(blocks, "HalvixBackend", [call.summary])
    datasets.pass_field_data(call.dataset, blocks)
    return result, blocks
