# SPDX-License-Identifier: BSD-3-Clause
"""Small datasets from NumPy, and a test case that hears what a filter says."""

import unittest

import numpy as np
from paraview import simple
from support import BACKEND, listen_to
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData

HIDDEN_POINT, HIDDEN_CELL = 2, 32


def source_of(data):
    producer = simple.TrivialProducer()
    producer.GetClientSideObject().SetOutput(data.VTKObject)
    producer.UpdatePipeline()
    return producer


def image(on_cells=False, **arrays):
    """The arrays are indexed [z, y, x] or [y, x]. The first is the active one."""
    shape = next(iter(arrays.values())).shape[::-1]
    data = WrapDataObject(vtkImageData())
    data.SetDimensions(*[size + on_cells for size in shape], *[1] * (3 - len(shape)))
    holder = data.CellData if on_cells else data.PointData
    for name, values in arrays.items():
        holder.append(values.flatten(), name)
    holder.SetActiveScalars(next(iter(arrays)))
    return source_of(data)


def cloud(positions, **arrays):
    data = WrapDataObject(vtkPolyData())
    data.Points = np.array(positions)
    for name, values in arrays.items():
        data.PointData.append(values, name)
    return source_of(data)


def terrain():
    """Heights that are a plane round their hole, and the hole."""
    y, x = np.mgrid[:24, :32]
    distance = np.hypot(x - 15, y - 11)
    return (200 + 2 * x + np.where(distance > 7, 9 * np.cos(y), 0)).astype("f4"), distance < 4


class Case(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(5)

    def make(self, name, source, **properties):
        made = getattr(simple, f"Halvix{name}")(Input=source, Backend=BACKEND, **properties)
        made.add_attribute("said", listen_to(made))
        return made

    def output(self, proxy, *parts, time=None):
        """Updates the filter, which must give one message for each part, and no other."""
        proxy.UpdatePipeline(time)
        said = proxy.said.copy()
        proxy.said.clear()
        self.assertEqual(len(said), len(parts), said)
        for part in parts:
            self.assertRegex(" ".join(said), part)
        proxy.add_attribute("heard", " ".join(said))
        return WrapDataObject(proxy.GetClientSideObject().GetOutputDataObject(0))
