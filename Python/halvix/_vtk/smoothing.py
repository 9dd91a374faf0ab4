# SPDX-License-Identifier: BSD-3-Clause
"""Smooths the points of all leaves of a dataset as one cloud."""

from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonCore import vtkIdList, vtkIdTypeArray, vtkPoints
from vtkmodules.vtkCommonDataModel import VTK_LINE, vtkCellArray, vtkDataSetAttributes, vtkPolyData

from .. import _core
from .._calls import Call
from .._structs import filled
from ..errors import BadInputError
from . import arrays, datasets, leaves_of
from .arrays import POINTS, Choice
from .no_data import with_ghost_bits

_TAKE_NO_PART = vtkDataSetAttributes.DUPLICATEPOINT | vtkDataSetAttributes.HIDDENPOINT


def read_sources(_call: Call, data: Any, pinned: Choice | None, kind: type) -> list[Any]:
    """A PointSource or a ScanSource for each leaf."""
    sources: list[Any] = []
    leaves, has_pins = leaves_of(data), False
    for leaf in leaves:
        if not datasets.has_elements(leaf):
            sources.append(kind())
            continue
        if not leaf.IsA("vtkPointSet"):
            raise BadInputError(
                f"The input is or holds a {leaf.GetClassName()}, which is no point set. "
                "Put Table To Points or Convert To Point Cloud before this filter."
            )
        pins = None
        if pinned and (array := pinned.find_in(leaf)[0]) is not None:
            pins, has_pins = arrays.scalars_of(pinned, array, leaf.GetNumberOfPoints()), True
        fields = {"positions": datasets.points_of(leaf), "pinned": pins}
        if kind is _core.ScanSource and with_ghost_bits(leaf, POINTS, _TAKE_NO_PART) is not None:
            flags = leaf.GetPointData().GetArray(arrays.GHOSTS)
            values = arrays.numbers_of(flags, leaf.GetNumberOfPoints())[:, 0]
            fields["ghost_flags"] = _core.View(values.astype(np.uint8, copy=False))
        sources.append(filled(kind, **fields))
    if pinned and not has_pins and any(map(datasets.has_elements, leaves)):
        raise pinned.missing_in(leaves)
    return sources


def _append_far_ends(moved: Any, smoothed: Any, graph: Any) -> None:
    """A neighbour in another block becomes a ghost point, with the arrays of a point near it."""
    own, edges = moved.GetNumberOfPoints(), smoothed.edges.shaped([-1, 2]).to_numpy()
    parts = [part.shaped([-1, 3]).to_numpy() for part in (smoothed.positions, smoothed.far_ends)]
    graph.SetPoints(vtkPoints())
    graph.GetPoints().SetData(numpy_to_vtk(np.concatenate(parts), deep=True))
    rows = np.arange(graph.GetNumberOfPoints())
    crossing = edges[edges[:, 1] >= own]
    rows[crossing[:, 1]] = crossing[:, 0]
    sources = vtkIdList()
    for row in rows.tolist():
        sources.InsertNextId(row)
    attributes = graph.GetPointData()
    attributes.CopyAllOn()
    attributes.CopyAllocate(moved.GetPointData(), len(rows))
    attributes.CopyData(moved.GetPointData(), sources)
    ghosts = graph.AllocatePointGhostArray()
    arrays.numbers_of(ghosts, len(rows))[own:] = vtkDataSetAttributes.DUPLICATEPOINT
    if attributes.GetGlobalIds() is not None:
        arrays.numbers_of(attributes.GetGlobalIds(), len(rows))[own:] = -1


def graph_like(leaf: Any) -> Any:
    return leaf.NewInstance() if leaf.IsA("vtkUnstructuredGrid") else vtkPolyData()


def _graph_of(moved: Any, smoothed: Any) -> Any:
    graph = graph_like(moved)
    if smoothed.far_ends.size > 0:
        _append_far_ends(moved, smoothed, graph)
    else:
        graph.SetPoints(moved.GetPoints())
        graph.GetPointData().ShallowCopy(moved.GetPointData())
    lines = vtkCellArray()
    lines.SetData(
        numpy_to_vtkIdTypeArray(np.arange(0, smoothed.edges.size + 1, 2), deep=True),
        arrays.adopted(smoothed.edges, 1, None, vtkIdTypeArray()),
    )
    graph.SetLines(lines) if graph.IsA("vtkPolyData") else graph.SetCells(VTK_LINE, lines)
    return graph


def with_moved_points(leaf: Any, moved: Any) -> Any:
    output = datasets.shallow_copy_of(leaf)
    if moved.positions.size > 0:
        name = leaf.GetPoints().GetData().GetName()
        output.SetPoints(datasets.points_from(moved.positions, name))
    if moved.displacements.size > 0:
        output.GetPointData().AddArray(arrays.adopted(moved.displacements, 3, "Displacement"))
    return output


def smooth_dataset(call: Call, pinned: Any, parameters: Any) -> Any:
    choice = None if pinned is None else Choice.of("Pinned", pinned).on(POINTS)
    sources = call.prepare(read_sources, call.dataset, choice, _core.PointSource)
    results = call.run(sources, parameters).sources
    outputs = []
    for leaf, smoothed in zip(leaves_of(call.dataset), results, strict=True):
        output = with_moved_points(leaf, smoothed)
        is_graph = parameters.graph and leaf.IsA("vtkPointSet")
        outputs.append(_graph_of(output, smoothed) if is_graph else output)
    datasets.warn_of_replacing(call, ["Displacement"] * parameters.displacement)
    return datasets.assembled(call, outputs)
