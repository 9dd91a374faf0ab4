# SPDX-License-Identifier: BSD-3-Clause
"""Describes classes, proxies and datasets in plain values, and compares them with a release's."""

import contextlib
import json
import os
import sys
import unittest
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from corrections import CORRECTIONS
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import VTK_ID_TYPE, vtkIdList
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes
from vtkmodules.vtkCommonExecutionModel import vtkDataObjectAlgorithm

Record = dict[str, Any]

# Every script here takes the release that it concerns, and the version that is running.
RELEASE, VERSION = sys.argv[1:3]
FROZEN = Path(__file__).resolve().with_name(RELEASE)

# The variable decides for filters at their defaults, which would keep such small inputs on the CPU.
BACKEND = "CUDA" if os.environ.get("HALVIX_REQUIRE_GPU", "0") != "0" else "CPU"
os.environ["HALVIX_BACKEND"] = BACKEND

# Relative to an array's largest magnitude. Changing the inputs' last bits makes up to 5e-6.
TOLERANCE = 1e-4

# These tell how a result was reached, which another backend or a better solver may change.
REPORTS = ("HalvixBackend", "Iterations", "Residual", "ResidualHistory")

# Of a longer array, one tuple in STRIDE is kept. It is prime, so it visits all rows of a grid.
LONGEST = 5000
STRIDE = 997

ROLES = ("Scalars", "Vectors", "Normals", "TCoords", "Tensors", "GlobalIds", "PedigreeIds")


def describe_class(cls: Any) -> Record:
    """The members that it adds to VTK's, with the values of constants and of properties."""
    names = [name for name in dir(cls) if name[0].isupper()]
    names = [name for name in names if not hasattr(vtkDataObjectAlgorithm, name)]
    record: Record = dict.fromkeys(names, "present")
    record.update({name: int(getattr(cls, name)) for name in names if name.isupper()})
    # An abstract class has no instance, and some getters need an index.
    with contextlib.suppress(TypeError):
        made = cls()
        for name in filter(lambda name: name.startswith("Get"), names):
            with contextlib.suppress(TypeError):
                value = getattr(made, name)()
                if isinstance(value, int | float | tuple):
                    record[name] = list(value) if isinstance(value, tuple) else value
    return record


def describe_property(setting: Any) -> Record:
    record: Record = {"name in states": setting.GetXMLName(), "kind": setting.GetClassName()}
    if setting.IsA("vtkSMVectorProperty"):
        record["default"] = elements_of(setting)
    if choices := setting.FindDomain("vtkSMEnumerationDomain"):
        entries = range(choices.GetNumberOfEntries())
        record["choices"] = {choices.GetEntryText(i): choices.GetEntryValue(i) for i in entries}
    if proxies := setting.FindDomain("vtkSMProxyListDomain"):
        entries = range(proxies.GetNumberOfProxyTypes())
        record["choices"] = {proxies.GetProxyName(i): "present" for i in entries}
        record["default"] = setting.GetProxy(0).GetXMLName()
    return record


def elements_of(setting: Any) -> list[object]:
    return [setting.GetElement(index) for index in range(setting.GetNumberOfElements())]


def describe_proxy(proxy: Any) -> Record:
    """A new filter's properties, under the names that scripts use."""
    record: Record = {"label": proxy.GetXMLLabel()}
    for name in sorted(proxy.ListProperties()):
        record[name] = describe_property(proxy.GetProperty(name).SMProperty)
    return record


def describe_array(array: Any) -> Record:
    record: Record = {"type": "string", "components": array.GetNumberOfComponents()}
    if array.IsNumeric():
        values = vtk_to_numpy(array)
        record["type"] = "id" if array.GetDataType() == VTK_ID_TYPE else values.dtype.name
        if array.GetName() not in REPORTS:
            record["tuples"] = len(values)
            record["values"] = values[:: STRIDE if len(values) > LONGEST else 1].copy()
    return record


def describe_arrays(arrays: Any) -> Record:
    each = map(arrays.GetAbstractArray, range(arrays.GetNumberOfArrays()))
    return {array.GetName(): describe_array(array) for array in each}


def describe_attributes(arrays: vtkDataSetAttributes) -> Record:
    described = describe_arrays(arrays)
    active = {role: getattr(arrays, f"Get{role}")() for role in ROLES}
    return {
        "names": sorted(described),
        "active": [f"{role}: {array.GetName()}" for role, array in active.items() if array],
        "arrays": described,
    }


def cells_of(data: Any) -> Iterator[int]:
    corners = vtkIdList()
    for cell in range(data.GetNumberOfCells()):
        data.GetCellPoints(cell, corners)
        yield data.GetCellType(cell)
        yield from map(corners.GetId, range(corners.GetNumberOfIds()))


def describe_output(data: Any) -> Record:
    record = {
        "class": data.GetClassName(),
        "point data": describe_attributes(data.GetPointData()),
        "cell data": describe_attributes(data.GetCellData()),
        "field data": describe_arrays(data.GetFieldData()),
    }
    if data.IsA("vtkImageData"):
        record["extent"] = list(data.GetExtent())
        record["origin"] = np.array(data.GetOrigin())
        record["spacing"] = np.array(data.GetSpacing())
    else:
        record["points"] = describe_array(data.GetPoints().GetData())
        record["cells"] = np.fromiter(cells_of(data), np.int32)
    return record


def leaves_of(record: Record, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from leaves_of(value, (*keys, key))
        else:
            yield (*keys, key), value


def save(name: str, record: Record) -> None:
    """Writes one line for each value. Arrays go to a second file, which the lines refer to."""
    lines, arrays = [], {}
    for keys, value in leaves_of(record):
        is_array = isinstance(value, np.ndarray)
        if is_array:
            arrays["/".join(keys)] = value
        lines.append(f'"{"/".join(keys)}": {json.dumps("in the .npz" if is_array else value)}')
    (FROZEN / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    if arrays:
        np.savez_compressed(FROZEN / f"{name}.npz", **arrays)


def numbers_of(version: str) -> list[int]:
    return [int(part) for part in version.split(".")[:2]]


def load(name: str) -> dict[tuple[str, ...], Any]:
    """A record's values, with the corrections since its release."""
    values = json.loads((FROZEN / f"{name}.json").read_text())
    if (file := FROZEN / f"{name}.npz").exists():
        with np.load(file) as arrays:
            values.update(arrays)
    recorded = {tuple(path.split("/")): value for path, value in values.items()}
    for since, record, keys, value in CORRECTIONS:
        if record == name and numbers_of(RELEASE) < numbers_of(since) <= numbers_of(VERSION):
            recorded[keys] = value
    return recorded


def difference(found: Any, recorded: Any) -> str | None:
    if not isinstance(recorded, np.ndarray):
        return None if found == recorded else f"is {found}, and should be {recorded}"
    if found.shape != recorded.shape:
        return f"has the shape {found.shape}, and should have {recorded.shape}"
    allowed = TOLERANCE * abs(recorded).max() if recorded.dtype.kind == "f" else 0
    largest = abs(found.astype(float) - recorded).max(initial=0)
    return None if largest <= allowed else f"differs by {largest:.3g}, and may by {allowed:.3g}"


class Case(unittest.TestCase):
    def setUp(self) -> None:
        # The frozen scripts and the state name their inputs from there.
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(FROZEN)

    def assert_as_recorded(self, name: str, record: Record) -> None:
        """All that was recorded must be there. What later releases add is passed over."""
        found, recorded = dict(leaves_of(record)), load(name)
        self.assertTrue(recorded)
        faults = []
        for keys, value in recorded.items():
            if fault := difference(found[keys], value) if keys in found else "is gone":
                faults.append(f"{'/'.join(keys)} {fault}.")
        if faults:
            self.fail("\n".join([f"This is not what {RELEASE}/{name}.json records:", *faults]))

    def assert_outputs(self, name: str, outputs: Iterable[tuple[str, Any]]) -> None:
        record = {}
        for label, data in outputs:
            report = data.GetFieldData().GetAbstractArray("HalvixBackend")
            self.assertTrue(report and report.GetValue(0).startswith(BACKEND), label)
            record[label] = describe_output(data)
        self.assert_as_recorded(name, record)


def run(case: type[Case]) -> None:
    tests = unittest.defaultTestLoader.loadTestsFromTestCase(case)
    if not unittest.TextTestRunner(verbosity=2).run(tests).wasSuccessful():
        sys.exit(1)
