# SPDX-License-Identifier: BSD-3-Clause
"""Adds derivatives to each leaf of a dataset."""

from dataclasses import dataclass
from typing import Any

from .. import _core, _markers
from .._calls import Call
from .._structs import filled
from ..errors import BadInputError
from . import arrays, datasets, leaves_of, meshes, no_data
from .arrays import CELLS, Choice


@dataclass
class _Block:
    """A leaf with the chosen array. Without a `grid` or a `field`, VTK's filter takes it."""

    leaf: Any
    on: int
    values: Any
    hidden: Any
    marker: float | None
    grid: Any = None
    field: Any = None


@dataclass
class _Input:
    blocks: list[_Block | None]
    meshes: meshes.Meshes


def _block_of(leaf: Any, mesh: Any, choice: Choice, given: float | None) -> _Block | None:
    array, on = choice.find_in(leaf)
    if array is None or leaf.GetNumberOfElements(CELLS) == 0:
        return None
    values = arrays.rows_of(array, leaf.GetNumberOfElements(on))
    hidden = no_data.hidden_samples_of(leaf, array, on)
    marker = _markers.stored_marker(values.reshaped([-1]), given)
    block = _Block(leaf, on, values, hidden, marker)
    if mesh:
        block.field = meshes.field_of(leaf, mesh, array, on, values, marker)
    elif extent := datasets.extent_of(leaf):
        grid = filled(
            _core.Grid,
            extent=extent,
            geometry=datasets.geometry_of(leaf),
            values=values.reshaped([-1]),
            missing_value=marker,
            hidden_samples=no_data.as_flags(hidden),
        )
        block.grid = filled(
            _core.GridField, grid=grid, components=values.shape[1], on_cells=on == CELLS
        )
    return block


def _read(call: Call, data: Any, choice: Choice, given: float | None) -> _Input:
    datasets.require_cells(data)
    leaves = leaves_of(data)
    viewed = meshes.Meshes(data, (choice, given), getattr(call.replaced, "meshes", None))
    blocks = [
        _block_of(*both, choice, given) for both in zip(leaves, viewed.of_leaves, strict=True)
    ]
    present = [block for block in blocks if block]
    if not present and any(leaf.GetNumberOfElements(CELLS) > 0 for leaf in leaves):
        raise choice.missing_in(leaves)
    guesses = (
        _markers.likely_marker(_core.View(b.values.to_numpy()[:, 0]), no_data.as_flags(b.hidden))
        for b in present
        if b.marker is None
    )
    likely = next((guess for guess in guesses if guess is not None), None)
    is_matched = not present or any(block.marker is not None for block in present)
    call.warn(*_markers.warnings_of(given, is_matched, likely))
    return _Input(blocks, viewed)


def _by_vtk(block: _Block, names: dict[str, str]) -> list[Any]:
    from vtkmodules.vtkCommonDataModel import VTK_CONVEX_POINT_SET, VTK_POLYHEDRON
    from vtkmodules.vtkFiltersGeneral import vtkGradientFilter

    from .stock import VALUES, add_array, output_of, replace_by_hulls, require_valid_cells, with_nan

    if not block.leaf.IsA("vtkDataSet"):
        raise BadInputError(
            f"A {block.leaf.GetClassName()} has no gradient here. Convert it to an unstructured "
            "grid."
        )
    require_valid_cells(block.leaf)
    bare, stock = block.leaf.NewInstance(), vtkGradientFilter()
    bare.CopyStructure(block.leaf)
    # VTK's gradient is wrong in these, but for polyhedra of triangles.
    replace_by_hulls(bare, {VTK_CONVEX_POINT_SET, VTK_POLYHEDRON})
    values = with_nan(block.values.to_numpy(), block.marker, block.hidden)
    add_array(bare.GetAttributes(block.on), VALUES, values)
    stock.SetInputScalars(block.on, VALUES)
    stock.SetContributingCellOption(stock.DataSetMax)
    stock.SetReplacementValueOption(stock.NaN)
    for kind in ("gradient", "divergence", "vorticity", "q_criterion"):
        title = kind.title().replace("_", "")
        getattr(stock, f"SetCompute{title}")(kind in names)
        getattr(stock, f"Set{'Result' if kind == 'gradient' else title}ArrayName")(names.get(kind))
    return [*map(output_of(stock, bare).GetAttributes(block.on).GetArray, names.values())]


def gradient_dataset(call: Call, array: Any, given: float | None, names: dict[str, str]) -> Any:
    """`names` has the name of each array that is wanted, under its keyword."""
    read = call.prepare(_read, call.dataset, Choice.of("ScalarArray", array), given)
    present = [block for block in read.blocks if block]
    for name in names.values():
        if [*names.values()].count(name) > 1:
            raise BadInputError(f'Two results have the name "{name}". Give each its own.')
    if not names:
        call.warn("Nothing is computed. To get a result, turn ComputeGradient on.")
    elif names.keys() - {"gradient"} and any(block.values.shape[1] != 3 for block in present):
        names = {kind: name for kind, name in names.items() if kind == "gradient"}
        call.warn(
            "The divergence, the vorticity and the Q-criterion are left out, since they need an "
            "array with 3 components. Set ScalarArray to a vector."
        )
    for on in {block.on for block in present}:
        datasets.warn_of_replacing(call, names.values(), on)

    result = call.run(
        [block.grid for block in present if block.grid],
        [block.field for block in present if block.field],
        filled(_core.GradientParameters, **{"gradient": False} | dict.fromkeys(names, True)),
        version=read.meshes.version,
    )
    of_grids, of_meshes = iter(result.of_grids), iter(result.of_meshes)
    if present and not any(block.grid or block.field for block in present):
        call.report_as("VTK (vtkGradientFilter)")
    outputs = [*map(datasets.shallow_copy_of, leaves_of(call.dataset))]
    for block, output in zip(read.blocks, outputs, strict=True):
        if not block or not names:
            continue
        if block.grid or block.field:
            made, tuples = next(of_grids if block.grid else of_meshes), block.values.shape[0]
            new = [
                arrays.adopted(getattr(made, kind), getattr(made, kind).size // tuples, name)
                for kind, name in names.items()
            ]
        else:
            new = _by_vtk(block, names)
        for one in new:
            output.GetAttributes(block.on).AddArray(one)
    return datasets.assembled(call, outputs)
