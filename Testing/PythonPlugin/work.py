# SPDX-License-Identifier: BSD-3-Clause
"""Makes or opens a state, and saves the state, all its outputs, and the filters' properties.

Its arguments are a folder, the name to save under, and perhaps that of the state to open. It takes
the Python plugin unless the compiled one is present.
"""

import pickle
import sys
from pathlib import Path

import python_plugin
import settings
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy


def contents_of(data):
    found = {"kind": data.GetClassName(), "bounds": data.GetBounds()}
    if data.IsA("vtkPolyData"):
        lists = (
            data.GetPoints().GetData(),
            *(cells.GetConnectivityArray() for cells in (data.GetPolys(), data.GetLines())),
        )
        found["geometry"] = [vtk_to_numpy(array) for array in lists]
    for on in range(3):
        arrays = data.GetAttributesAsFieldData(on)
        for index in range(arrays.GetNumberOfArrays()):
            array = arrays.GetAbstractArray(index)
            texts = map(array.GetValue, range(array.GetNumberOfValues()))
            values = vtk_to_numpy(array) if array.IsNumeric() else list(map(str, texts))
            if array.GetName() == "HalvixBackend":
                # Only the compiled scan filters lend each other their neighbours.
                values = [text.removesuffix(", input kept") for text in values]
            found[on, array.GetName()] = on < 2 and arrays.IsArrayAnAttribute(index), values
    return found


def described(proxy):
    listed = {name: repr(getattr(proxy, name)) for name in proxy.ListProperties()}
    values = {name: text for name, text in listed.items() if "object at" not in text}
    return proxy.GetXMLLabel(), list(listed), values, contents_of(servermanager.Fetch(proxy))


folder, name, *opened = Path(sys.argv[1]), *sys.argv[2:]
if not hasattr(simple, "HalvixContour"):
    python_plugin.load()
for filter_name in python_plugin.LEFT_OUT:
    del settings.FILTERS[filter_name]
if opened:
    simple.LoadState(str(folder / f"{opened[0]}.pvsm"))
else:
    settings.build()
    # The same filters at their defaults.
    for filter_name, (source, _) in settings.FILTERS.items():
        getattr(simple, filter_name)(simple.FindSource(source), registrationName=f"{filter_name}0")
simple.SaveState(str(folder / f"{name}.pvsm"))
filters = {key[0]: proxy for key, proxy in simple.GetSources().items() if "Halvix" in key[0]}
(folder / name).write_bytes(pickle.dumps({key: described(filters[key]) for key in filters}))
