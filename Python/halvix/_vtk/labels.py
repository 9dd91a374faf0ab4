# SPDX-License-Identifier: BSD-3-Clause
"""Takes VTK's images to the search for label surfaces, and makes poly data of those."""

from dataclasses import replace
from typing import Any

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes, vtkMultiBlockDataSet, vtkPolyData

from .. import _core
from .._calls import Call
from .._structs import filled
from ..errors import BadInputError
from . import arrays, block_numbers_of, datasets, leaves_of, no_data
from .arrays import CELLS, POINTS, Choice


def _hidden_in(leaf: Any, array: Any, on: int) -> Any:
    """Also refined cells and the points that have no others, for which a finer level stands."""
    hidden = no_data.hidden_samples_of(leaf, array, on)
    if (refined := no_data.with_ghost_bits(leaf, CELLS, vtkDataSetAttributes.REFINEDCELL)) is None:
        return hidden
    refined = refined.reshape(datasets.extent_of(leaf, CELLS).size[::-1])
    for size in () if on == CELLS else datasets.extent_of(leaf).size[::-1]:
        if size > 1:
            padded = np.concatenate([refined[:1], refined, refined[-1:]])
            refined = padded[1:] & padded[:-1]
        refined = np.moveaxis(refined, 0, 2)
    return refined.ravel() if hidden is None else hidden | refined.ravel()


def _image_of(leaf: Any, choice: Choice, block: int) -> Any:
    array, on = choice.find_in(leaf)
    if array is None or not datasets.has_elements(leaf):
        return filled(_core.LabelImage, block=block)
    points, geometry = datasets.extent_of(leaf), datasets.geometry_of(leaf)
    origin = np.array(geometry.origin)
    for size, step in zip(points.size, geometry.steps, strict=True):
        origin += np.array(step) / 2 * (on == CELLS and size > 1)
    image = filled(
        _core.LabelImage,
        extent=datasets.extent_of(leaf, on),
        labels=arrays.scalars_of(choice, array, leaf.GetNumberOfElements(on)),
        hidden=no_data.as_flags(_hidden_in(leaf, array, on)),
        origin=origin.tolist(),
        steps=geometry.steps,
        block=block,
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
    return [
        _image_of(leaf, choice, block)
        for leaf, block in zip(leaves, block_numbers_of(data), strict=True)
    ]


def would_be_averaged(data: Any, choice: Choice) -> bool:
    """Whether ParaView would average the labels between cells and points, which invents some."""
    if choice.lies_elsewhere_in(leaves_of(data)):
        return True
    anywhere = replace(choice, associations=(POINTS, CELLS))
    whole = str(choice.name).rpartition("_")[0] or choice.name
    for leaf in leaves_of(data):
        if choice.find_in(leaf)[0] is not None:
            continue
        array, on = replace(anywhere, name=whole).find_in(leaf)
        if array is not None and replace(choice, name=whole).find_in(leaf)[0] is None:
            kind = "cell" if on == CELLS else "point"
            raise BadInputError(
                f"LabelArray would be averaged from the {kind}s, which invents labels. Choose it "
                f"among the {kind} arrays."
            )
    return False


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
        blocks.GetMetaData(index).Set(blocks.NAME(), f"Label {result.name_of(row.label)}")
        datasets.set_field_data(block, "HalvixBackend", [call.summary])
    if not result.table:
        # Overlapping Cells Detector hangs on a dataset without any block.
        blocks.SetBlock(0, vtkPolyData())
    datasets.set_field_data(blocks, "HalvixBackend", [call.summary])
    datasets.pass_field_data(call.dataset, blocks)
    return result, blocks
