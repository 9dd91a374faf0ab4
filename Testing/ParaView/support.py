# SPDX-License-Identifier: BSD-3-Clause
"""What the ParaView tests share."""

import os
import runpy
import sys
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
from paraview import servermanager, simple
from vtkmodules.numpy_interface import dataset_adapter
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkCompositeDataSet
from vtkmodules.vtkIOImage import vtkPNGReader

# CI has no GPU. Where one is required, the same tests run on it.
BACKEND = "CUDA" if os.environ.get("HALVIX_REQUIRE_GPU", "0") != "0" else "CPU"

PARAVIEW = (
    servermanager.vtkSMProxyManager.GetVersionMajor(),
    servermanager.vtkSMProxyManager.GetVersionMinor(),
)

CONNECTED_SURFACES = f"{'Compute' if PARAVIEW < (5, 13) else ''}ConnectedSurfaceProperties"

RANKS = servermanager.vtkProcessModule.GetProcessModule().GetNumberOfLocalPartitions()


def real_data(test, kind, name):
    folder = os.environ.get("HALVIX_DATA_DIR")
    if not folder or not Path(folder, kind).is_dir():
        test.skipTest("HALVIX_DATA_DIR does not name the real datasets.")
    return str(Path(folder, kind, name))


def real_volume(test, name):
    return real_data(test, "volumes", name)


def run_example(name, *arguments):
    """Runs a script of Examples/, and returns its variables."""
    script = Path(__file__).resolve().parents[2] / "Examples" / f"{name}.py"
    with mock.patch.object(sys, "argv", [name, *map(str, arguments)]):
        return runpy.run_path(str(script))


def wavelet():
    source = simple.Wavelet()
    source.UpdatePipeline()
    return source


def particles(points):
    """A source of points with the array "value" of ones, dealt round the ranks."""
    source = simple.ProgrammableSource()
    source.ScriptRequestInformation = (
        "self.GetOutputInformation(0).Set(self.CAN_HANDLE_PIECE_REQUEST(), 1)"
    )
    source.Script = f"""
import numpy as np
from vtkmodules.numpy_interface import dataset_adapter
piece = self.GetOutputInformation(0).Get(self.GetExecutive().UPDATE_PIECE_NUMBER())
own = ({points})[piece::{RANKS}].astype(float)
data = dataset_adapter.WrapDataObject(self.GetOutput())
data.Points = own
data.PointData.append(np.ones(len(own)), "value")
"""
    source.UpdatePipeline()
    return source


def blocks_of(source):
    """Those of all ranks that have points."""
    source.UpdatePipeline()
    for rank in range(RANKS):
        data = servermanager.Fetch(source, rank)
        blocks = [data]
        if isinstance(data, vtkCompositeDataSet):
            blocks = [block.VTKObject for block in dataset_adapter.WrapDataObject(data)]
        yield from filter(lambda block: block and block.GetNumberOfPoints(), blocks)


def columns_of(block, names):
    points = np.array([block.GetPoint(i) for i in range(block.GetNumberOfPoints())])
    return [points, *(vtk_to_numpy(block.GetPointData().GetArray(name)).copy() for name in names)]


def fetched(source, *names):
    """The positions and arrays of all blocks of all ranks, end to end."""
    columns = [columns_of(block, names) for block in blocks_of(source)]
    return [np.concatenate(column) for column in zip(*columns, strict=True)]


def fetched_table(source, *names):
    """These columns of the table on the second port."""
    source.UpdatePipeline()
    table = servermanager.Fetch(source, 0, idx=1)
    return {name: vtk_to_numpy(table.GetColumnByName(name)).copy() for name in names}


def arrays_of(source):
    """For each block: its number of cells, its positions and all its point arrays."""
    return [
        [
            block.GetNumberOfCells(),
            *columns_of(block, range(block.GetPointData().GetNumberOfArrays())),
        ]
        for block in blocks_of(source)
    ]


def size_of(source, time=None):
    source.UpdatePipeline(time)
    information = source.GetDataInformation()
    return information.GetNumberOfPoints(), information.GetNumberOfCells()


def listen_to(proxy):
    """A list that gets the filter's warnings and errors, in place of ParaView's output."""
    said = []

    def listen(_caller, _event, text):
        said.append(text)

    listen.CallDataType = "string0"
    for event in ("WarningEvent", "ErrorEvent"):
        proxy.GetClientSideObject().AddObserver(event, listen)
    return said


def report_of(source):
    source.UpdatePipeline()
    return source.FieldData["HalvixBackend"].GetStringValue(0)


def triangles_of(surface, *arrays):
    """One sorted row for each triangle: its corners' positions and arrays, in its own order."""
    columns = [vtk_to_numpy(surface.GetPoints().GetData())]
    columns += [vtk_to_numpy(surface.GetPointData().GetArray(name)) for name in arrays]
    corners = vtk_to_numpy(surface.GetPolys().GetConnectivityArray()).reshape(-1, 3)
    rows = np.column_stack(columns)[corners].reshape(len(corners), -1)
    return rows[np.lexsort(rows.T)]


def fetched_triangles(source, *arrays):
    return triangles_of(servermanager.Fetch(source), *arrays)


def pixels_of(path):
    reader = vtkPNGReader()
    reader.SetFileName(path)
    reader.Update()
    return vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars()).astype(int)


def assert_same_picture(test, picture, baseline):
    differing = np.abs(pixels_of(picture) - pixels_of(baseline)).max(axis=1) > 24
    # Other renderers smooth edges differently.
    test.assertLess(differing.mean(), 0.01)


def run(case):
    result = unittest.TextTestRunner(verbosity=2).run(
        unittest.defaultTestLoader.loadTestsFromTestCase(case)
    )
    if not result.wasSuccessful():
        sys.exit(1)
