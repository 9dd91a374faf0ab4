# SPDX-License-Identifier: BSD-3-Clause
"""Contours each leaf of a dataset, with the kernels if they can, and carries its arrays over."""

import math
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from vtkmodules import vtkCommonCore
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes as Roles
from vtkmodules.vtkCommonDataModel import vtkPolyData

from .. import _core, _markers
from .._calls import Call
from .._contour import levels_of
from .._structs import filled
from ..errors import BadInputError
from . import arrays, arrays_of, datasets, leaves_of, meshes, no_data
from .arrays import CELLS, POINTS, Choice


@dataclass
class Block:
    """A leaf with the chosen array. The kernels get its `grid` and `view`, or its `field`."""

    leaf: Any
    array: Any
    on: int
    values: Any
    hidden: Any
    marker: float | None
    likely: float | None = None
    grid: Any = None
    view: Any = None
    field: Any = None


@dataclass
class _Input:
    """A block or None for each leaf, and the seams between the blocks once they were sought."""

    blocks: list[Block | None]
    meshes: meshes.Meshes
    seams: list[Any] | None = None


def _add_grid(block: Block, averages: bool) -> None:
    leaf, extent = block.leaf, datasets.extent_of(block.leaf)
    if extent is None or extent.size.count(1) > 1:
        return

    def cells_with(bits: int) -> Any:
        return no_data.as_flags(no_data.with_ghost_bits(leaf, CELLS, bits))

    values, marker, hidden, unseen = block.values, block.marker, block.hidden, None
    if block.on == CELLS:
        values, hidden, unseen = None, no_data.hidden_points_of(leaf), cells_with(Roles.HIDDENCELL)
    if block.on == CELLS and averages:
        # Averaging turns the marker into NaN.
        values = _core.average_cells_to_samples(
            block.values,
            unseen or _core.Flags(),
            math.nan if marker is None else marker,
            extent.size,
        ).shaped([-1])
        marker = None
    block.grid = filled(
        _core.Grid,
        extent=extent,
        geometry=datasets.geometry_of(leaf),
        values=values,
        missing_value=marker,
        hidden_samples=no_data.as_flags(hidden),
        skipped_cells=cells_with(Roles.DUPLICATECELL | Roles.REFINEDCELL | Roles.HIDDENCELL),
    )
    block.view = filled(
        _core.GridBlock,
        grid=block.grid,
        cell_values=block.values if block.on == CELLS else None,
        hidden_cells=unseen,
        ghost_cells=cells_with(Roles.DUPLICATECELL),
    )


def _block_of(leaf: Any, choice: Choice, component: int, given: float | None) -> Block | None:
    array, on = choice.find_in(leaf)
    if array is None or leaf.GetNumberOfElements(CELLS) == 0:
        return None
    if component not in range(array.GetNumberOfComponents()):
        raise BadInputError(
            f"Component is {component!r}, but the {arrays.described(array)} has components 0 to "
            f"{array.GetNumberOfComponents() - 1}. Choose one of them."
        )
    values = _core.View(arrays.numbers_of(array, leaf.GetNumberOfElements(on))[:, int(component)])
    hidden = no_data.hidden_samples_of(leaf, array, on)
    block = Block(leaf, array, on, values, hidden, _markers.stored_marker(values, given))
    if block.marker is None:
        block.likely = _markers.likely_marker(values, no_data.as_flags(hidden))
    return block


def _carried(block: Block, on: int) -> list[Any]:
    """All point or cell arrays, except the ghost flags and a contoured point array."""
    return [
        array
        for array in arrays_of(block.leaf.GetAttributes(on))
        if arrays.name_of(array) != arrays.GHOSTS and (array is not block.array or on == CELLS)
    ]


def _read(
    call: Call,
    data: Any,
    choice: Choice,
    component: int,
    given: float | None,
    carries: bool,
    joins: bool,
) -> _Input:
    datasets.require_cells(data)
    leaves = leaves_of(data)
    blocks = [_block_of(leaf, choice, component, given) for leaf in leaves]
    present = [block for block in blocks if block]
    if not present and any(leaf.GetNumberOfElements(CELLS) > 0 for leaf in leaves):
        raise choice.missing_in(leaves)
    settings = choice, component, given, carries, joins
    viewed = meshes.Meshes(data, settings, getattr(call.replaced, "meshes", None))
    for block, mesh in zip(blocks, viewed.of_leaves, strict=True):
        if block and mesh:
            block.field = meshes.field_of(
                block.leaf, mesh, block.array, block.on, block.values, block.marker
            )
        elif block:
            _add_grid(block, averages=not joins)
    grids = [block for block in present if block.grid]
    if joins and (grids or not data.IsA("vtkCompositeDataSet")):
        joined = _core.join_blocks([block.view for block in grids])
        for block, grid in zip(grids, joined.grids, strict=True):
            block.grid = grid
        call.warn(*joined.warnings)

    others = [
        (block, arrays.rows_of(array, block.leaf.GetNumberOfElements(POINTS)).reshaped([-1]))
        for block in (present if carries else [])
        for array in filter(arrays.holds_data, _carried(block, POINTS))
    ]
    is_matched = any(block.marker is not None for block in present) or any(
        _markers.stored_marker(values, given) is not None for _, values in others
    )
    guesses = [block.likely for block in present] + [
        _markers.likely_marker(values)
        for block, values in others
        if given is None and block.hidden is None
    ]
    likely = next((guess for guess in guesses if guess is not None), None)
    call.warn(*_markers.warnings_of(given, is_matched or not present, likely))
    return _Input(blocks, viewed)


def _at_vertices(leaf: Any, array: Any, surface: Any, given: float | None) -> Any:
    count, roles = leaf.GetNumberOfPoints(), arrays.roles_of(leaf.GetPointData(), array)
    is_whole = array.GetDataType() in (vtkCommonCore.VTK_BIT, vtkCommonCore.VTK_ID_TYPE) or {
        *roles
    } & {*arrays.IDS}
    # Blending strings, bits or ids would give nonsense.
    if is_whole or not array.IsA("vtkDataArray"):
        return arrays.picked(array, count, _core.nearer_samples(surface))
    valid = no_data.valid_mask_for(leaf, array)
    mask = _core.ArrayView() if valid is None else _core.View(valid)
    values = _core.at_vertices(arrays.rows_of(array, count), surface, mask, given)
    return arrays.adopted_as(array, values, True)


def _carry(block: Block, surface: Any, given: float | None, output: Any) -> None:
    for on in (POINTS, CELLS):
        for array in _carried(block, on):
            if on == POINTS:
                carried = _at_vertices(block.leaf, array, surface, given)
            else:
                carried = arrays.picked(array, block.leaf.GetNumberOfCells(), surface.cell_sources)
            # The input's global ids are not unique in the output, so they lose that role.
            roles = {*arrays.roles_of(block.leaf.GetAttributes(on), array)} - {Roles.GLOBALIDS}
            arrays.add_with_roles(output.GetAttributes(on), carried, sorted(roles))


def _set_structure(surface: Any, output: Any) -> None:
    output.SetPoints(datasets.points_from(surface.points))
    setters = [output.SetVerts, output.SetLines, output.SetPolys]
    for kind, cells in enumerate(
        zip(surface.lower_offsets, surface.lower_connectivity, strict=True)
    ):
        if cells[1].size > 0:
            setters[kind](datasets.cells_from(*cells))
    setters[surface.corners_per_cell - 1](
        datasets.cells_from(surface.offsets, surface.connectivity)
    )


def _add_own_arrays(block: Block, surface: Any, wanted: Any, first_id: int, output: Any) -> None:
    def add(role: int, *description: Any) -> None:
        # Unlike SetScalars and the like, this keeps a carried array that had the same role.
        index = output.GetPointData().AddArray(arrays.adopted(*description))
        output.GetPointData().SetActiveAttribute(index, role)

    if wanted.scalars:
        add(Roles.SCALARS, surface.scalars, 1, block.array.GetName())
    if wanted.normals and surface.corners_per_cell == 3:
        add(Roles.NORMALS, surface.normals, 3, "Normals")
    if wanted.gradients:
        add(Roles.VECTORS, surface.gradients, 3, "Gradients")
    if wanted.global_ids:
        surface.global_ids.shaped([-1]).to_numpy()[:] += first_id
        add(Roles.GLOBALIDS, surface.global_ids, 1, "GlobalIds", vtkCommonCore.vtkIdTypeArray())


def _warn_of_replaced(call: Call, blocks: list[Block], wanted: Any) -> None:
    # Replacing the input's active normals is the purpose of ComputeNormals.
    sets = [leaf.GetAttributes(POINTS) for leaf in leaves_of(call.dataset)]
    active = [one.GetNormals() for one in sets if one is not None]
    has_normals = any(one is not None and one.GetName() == "Normals" for one in active)
    uses_kernels = any(block.grid or block.field for block in blocks)
    made = {
        "Normals": wanted.normals and not has_normals,
        "Gradients": wanted.gradients and uses_kernels,
        "GlobalIds": wanted.global_ids and uses_kernels,
    }
    datasets.warn_of_replacing(call, [name for name in made if made[name]])


def _warn_of_seams(call: Call, read: _Input, grids: list[Block], wanted: Any) -> None:
    if wanted.close_borders or any(block.on == CELLS for block in grids):
        if read.seams is None:
            read.seams = _core.find_seams([block.view for block in grids])
        call.warn(*_core.warnings_of_seams(read.seams, wanted))


def contour_dataset(
    call: Call,
    level: Any,
    wanted: Any,
    array: Any,
    component: int,
    given: float | None,
    carries: bool,
) -> Any:
    choice = Choice.of("ContourBy", array)
    joins = wanted.join_blocks
    read = call.prepare(_read, call.dataset, choice, component, given, carries, joins)
    blocks = read.blocks
    present = [block for block in blocks if block]
    grids = [block for block in present if block.grid]
    wanted.level = levels_of(
        level,
        [
            (b.values, no_data.as_flags(b.hidden), b.likely if b.marker is None else b.marker)
            for b in (present if level is None else [])
        ],
    )
    taken = [block for block in present if block.grid or block.field]
    wanted.vertex_sources = carries and any(_carried(block, POINTS) for block in taken)
    wanted.cell_sources = carries and any(_carried(block, CELLS) for block in taken)
    if len(grids) > 1 and not joins:
        _warn_of_seams(call, read, grids, wanted)
    fields = [block.field for block in present if block.field]
    if fields:
        version = read.meshes.version
        of_meshes = iter(call.run(fields, wanted, kind=_core.MeshContour, version=version).surfaces)
    if grids or not fields:
        of_grids = iter(call.run([block.grid for block in grids], wanted).surfaces)

    # Each grid has a range of ids, and those of the meshes come after all of these.
    ranges = [_core.global_id_count(b.grid, len(wanted.level)) for b in grids if wanted.global_ids]
    first_ids = accumulate([] if joins else ranges, initial=0)
    outputs = []
    for block in blocks:
        output = vtkPolyData()
        if block and (block.grid or block.field):
            surface = next(of_grids if block.grid else of_meshes)
            _set_structure(surface, output)
            if carries:
                _carry(block, surface, given, output)
            first_id = next(first_ids, 0) if block.grid else sum(ranges)
            _add_own_arrays(block, surface, wanted, first_id, output)
        elif block:
            from .stock_contour import contour_with_vtk

            output = contour_with_vtk(call, block, wanted, given, carries)
        outputs.append(output)
    if carries:
        _warn_of_replaced(call, present, wanted)
    return datasets.assembled(call, outputs, keeps_leaf_type=False)
