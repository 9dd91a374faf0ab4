# SPDX-License-Identifier: BSD-3-Clause
"""Finds, views and makes VTK's arrays."""

import ctypes
from dataclasses import dataclass, replace
from functools import cache
from numbers import Real
from typing import Any

from vtkmodules import vtkCommonCore
from vtkmodules.util.numpy_support import get_vtk_array_type, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes

from .. import _core
from ..errors import BadInputError
from . import arrays_of

POINTS, CELLS, FIELD = 0, 1, 2
ELEMENTS = {POINTS: "point", CELLS: "cell", FIELD: "field"}
GHOSTS = vtkDataSetAttributes.GhostArrayName()
IDS = (vtkDataSetAttributes.GLOBALIDS, vtkDataSetAttributes.PEDIGREEIDS)

# The letter for each value type in the names of C++ symbols.
_MANGLED = {
    vtkCommonCore.VTK_CHAR: "c",
    vtkCommonCore.VTK_SIGNED_CHAR: "a",
    vtkCommonCore.VTK_UNSIGNED_CHAR: "h",
    vtkCommonCore.VTK_SHORT: "s",
    vtkCommonCore.VTK_UNSIGNED_SHORT: "t",
    vtkCommonCore.VTK_INT: "i",
    vtkCommonCore.VTK_UNSIGNED_INT: "j",
    vtkCommonCore.VTK_LONG: "l",
    vtkCommonCore.VTK_UNSIGNED_LONG: "m",
    vtkCommonCore.VTK_LONG_LONG: "x",
    vtkCommonCore.VTK_UNSIGNED_LONG_LONG: "y",
    vtkCommonCore.VTK_ID_TYPE: "x",
    vtkCommonCore.VTK_FLOAT: "f",
    vtkCommonCore.VTK_DOUBLE: "d",
}


def name_of(array: Any) -> str:
    return array.GetName() or ""


def described(array: Any) -> str:
    return f'array "{name_of(array)}"' if name_of(array) else "array without a name"


def fits_float(vtk_type: int) -> bool:
    """Whether a float holds every value of the type exactly."""
    return bool(
        vtk_type == vtkCommonCore.VTK_FLOAT
        or vtkCommonCore.vtkDataArray.GetDataTypeSize(vtk_type) <= 2
    )


def holds_data(array: Any) -> bool:
    return bool(array.IsA("vtkDataArray")) and name_of(array) != GHOSTS


@dataclass(frozen=True)
class Choice:
    """The array that a property names, or without a name the dataset's scalars."""

    property: str
    name: str | None
    associations: tuple[int, ...]
    constant: float | None = None

    @classmethod
    def of(cls, property: str, value: Any) -> "Choice":
        """From None, a name, or a pair such as ("CELLS", name), as in paraview.simple."""
        match value:
            case None | str():
                return cls(property, value, (POINTS, CELLS))
            case [str(where), str(name)] if where.upper() in ("POINTS", "CELLS"):
                return cls(property, name, (POINTS if where.upper() == "POINTS" else CELLS,))
        raise BadInputError(
            f"{property} is of the type {type(value).__name__}. With a dataset, give the name of "
            'one of its arrays, or a pair such as ("CELLS", name).'
        )

    @classmethod
    def or_constant(cls, property: str, value: Any) -> "Choice":
        """Also from a number, which stands for an array of that value."""
        is_number = isinstance(value, Real)
        return cls(property, None, (), float(value)) if is_number else cls.of(property, value)

    def on(self, association: int) -> "Choice":
        return replace(self, associations=(association,))

    def find_in(self, leaf: Any) -> tuple[Any, int]:
        """The array or None, and where it is."""
        # A hypertree grid has only cell arrays, and ParaView calls them point arrays.
        places = (CELLS,) if leaf.IsA("vtkHyperTreeGrid") else self.associations
        sets = [(at, leaf.GetAttributes(at)) for at in places if leaf.GetAttributes(at) is not None]
        for at, arrays in sets:
            array = arrays.GetAbstractArray(self.name) if self.name else arrays.GetScalars()
            if array is not None and not array.IsA("vtkDataArray"):
                raise BadInputError(
                    f"{self.property} is the {described(array)}, which holds text. Choose numbers."
                )
            if array is not None:
                return array, at
        # Many readers mark no array as the scalars.
        every = [(one, at) for at, arrays in sets for one in arrays_of(arrays) if holds_data(one)]
        return every[0] if len(every) == 1 and not self.name else (None, POINTS)

    def lies_elsewhere_in(self, leaves: list[Any]) -> bool:
        """Whether ParaView would average the array between cells and points."""
        anywhere = replace(self, associations=(POINTS, CELLS))
        return any(
            self.find_in(leaf)[0] is None and anywhere.find_in(leaf)[0] is not None
            for leaf in leaves
        )

    def missing_in(self, leaves: list[Any]) -> BadInputError:
        where = " or ".join(ELEMENTS[at] for at in self.associations)
        sought = f'{where} array "{self.name}"' if self.name else f"active {where} scalars"
        present = {
            f'"{name_of(array)}" on its {ELEMENTS[at]}s': None
            for leaf in leaves
            for at in (POINTS, CELLS)
            for array in arrays_of(leaf.GetAttributesAsFieldData(at))
            if holds_data(array)
        }
        listed = f": {', '.join(list(present)[:8])}" if present else ""
        return BadInputError(
            f"The input has no {sought}. Set {self.property} to an array that it has{listed}."
        )


def numbers_of(array: Any, count: int) -> Any:
    """The first `count` tuples, as a NumPy array with a column for each component."""
    if array.GetNumberOfTuples() < count:
        raise BadInputError(
            f"The {described(array)} has {array.GetNumberOfTuples()} tuples, and needs {count}. "
            "Correct the dataset."
        )
    is_bits = array.GetDataType() == vtkCommonCore.VTK_BIT
    if is_bits or not array.HasStandardMemoryLayout():
        given = array
        array = given.CreateDataArray(
            vtkCommonCore.VTK_UNSIGNED_CHAR if is_bits else given.GetDataType()
        )
        array.DeepCopy(given)
    return vtk_to_numpy(array).reshape(-1, array.GetNumberOfComponents())[:count]


def rows_of(array: Any, count: int) -> Any:
    return _core.View(numbers_of(array, count))


def flat(array: Any, count: int | None = None) -> Any:
    if array is None:
        return None
    return rows_of(array, array.GetNumberOfTuples() if count is None else count).reshaped([-1])


def scalars_of(choice: Choice, array: Any, count: int) -> Any:
    if (components := array.GetNumberOfComponents()) != 1:
        raise BadInputError(
            f"{choice.property} is the {described(array)}, which has {components} components. "
            "Choose an array of one."
        )
    return rows_of(array, count).reshaped([-1])


@cache
def _free_function_setter(vtk_type: int) -> int | None:
    library = ctypes.CDLL(getattr(vtkCommonCore, "__file__", None))
    name = f"_ZN23vtkAOSDataArrayTemplateI{_MANGLED[vtk_type]}E20SetArrayFreeFunctionEPFvPvE"
    return ctypes.cast(getattr(library, name, 0), ctypes.c_void_p).value


def adopted(result: Any, components: int, name: str | None, array: Any = None) -> Any:
    """An algorithm's output as a VTK array: a new one, or the given one, which is empty.

    numpy_to_vtk would tie the memory to one array, though VTK's shallow copies share it and may
    live longer. So VTK becomes an owner, or gets a copy if it does not export the means for that.
    """
    view = result.shaped([-1])
    values = view.to_numpy()
    if array is None:
        array = vtkCommonCore.vtkDataArray.CreateDataArray(get_vtk_array_type(values.dtype))
    array.SetName(name)
    array.SetNumberOfComponents(components)
    if values.size > 0 and (setter := _free_function_setter(array.GetDataType())):
        array.SetVoidArray(values, values.size, 1)
        view.lend_to_vtk(int(array.__this__.split("_")[1], 16), setter)
    elif values.size > 0:
        array.SetNumberOfValues(values.size)
        vtk_to_numpy(array).reshape(-1)[:] = values
    return array


def adopted_as(model: Any, result: Any, keeps_type: bool = False) -> Any:
    """Like adopted(), with the name and the components of the model."""
    empty = model.CreateDataArray(model.GetDataType()) if keeps_type else None
    array = adopted(result, model.GetNumberOfComponents(), model.GetName(), empty)
    array.CopyComponentNames(model)
    return array


def picked(array: Any, count: int, rows: Any) -> Any:
    """The given rows of an array of `count` tuples."""
    if array.IsA("vtkDataArray") and array.GetDataType() != vtkCommonCore.VTK_BIT:
        return adopted_as(array, _core.picked(rows_of(array, count), rows), True)
    if array.GetNumberOfTuples() < count:
        raise BadInputError(f"The {described(array)} is too short. Correct the dataset.")
    result = array.NewInstance()
    result.SetName(array.GetName())
    result.SetNumberOfComponents(array.GetNumberOfComponents())
    for row in rows.shaped([-1]).to_numpy().tolist():
        result.InsertNextTuple(row, array)
    return result


def roles_of(arrays: Any, array: Any) -> list[int]:
    """Those of the roles of scalars, vectors and so on that the array has in `arrays`."""
    roles = range(vtkDataSetAttributes.NUM_ATTRIBUTES)
    return [role for role in roles if arrays.GetAbstractAttribute(role) is array]


def add_with_roles(arrays: Any, array: Any, roles: list[int]) -> None:
    """Adds the array, and gives it those of the roles that are still vacant."""
    index = arrays.AddArray(array)
    for role in roles:
        if arrays.GetAbstractAttribute(role) is None:
            arrays.SetActiveAttribute(index, role)
