# SPDX-License-Identifier: BSD-3-Clause
"""What the relaxation's tests share: images from NumPy arrays, and SciPy's answer."""

import numpy as np
import scipy.sparse
import scipy.sparse.linalg
from paraview import simple
from support import BACKEND
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData


def image_of(spacing=(1, 1, 1), **arrays):
    """The arrays are indexed [z, y, x], and the first becomes the active scalars."""
    image = vtkImageData()
    image.SetDimensions(next(iter(arrays.values())).shape[2::-1])
    image.SetSpacing(spacing)
    for name, values in arrays.items():
        array = numpy_to_vtk(values.reshape(image.GetNumberOfPoints(), -1), deep=True)
        array.SetName(name)
        image.GetPointData().AddArray(array)
    image.GetPointData().SetActiveScalars(next(iter(arrays)))
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(image)
    source.UpdatePipeline()
    return source


def relaxation_of(source, **properties):
    return simple.HalvixFieldRelaxation(Input=source, Backend=BACKEND, **properties)


def output_of(source):
    source.UpdatePipeline()
    return source.GetClientSideObject().GetOutputDataObject(0)


def values_of(source, name):
    image = output_of(source)
    return vtk_to_numpy(image.GetPointData().GetArray(name)).reshape(image.GetDimensions()[::-1])


def figure_of(source, name):
    source.UpdatePipeline()
    return source.FieldData[name].GetRange()[1]


def solved_directly(field, free, spacing=(1, 1, 1), k=1.0, f=0.0, inside=True, periodic=(0, 0, 0)):
    """Diffusion for the free samples, by SciPy's sparse direct solver."""
    k, f, inside = (np.broadcast_to(array, field.shape).ravel() for array in (k, f, inside))
    numbers = np.arange(field.size).reshape(field.shape)
    flows = scipy.sparse.csr_matrix((field.size, field.size))
    for axis in range(3):
        ends = [numbers, np.roll(numbers, -1, 2 - axis)]
        p, q = (end if periodic[axis] else np.delete(end, -1, 2 - axis) for end in ends)
        linked = inside[p] & inside[q] & (p != q)
        p, q = p[linked], q[linked]
        weights = 2 / (1 / k[p].astype(float) + 1 / k[q].astype(float)) / spacing[axis] ** 2
        flows += scipy.sparse.csr_matrix((weights, (p, q)), flows.shape)
    flows += flows.T
    rows = (scipy.sparse.diags(flows.sum(axis=1).A1) - flows).tocsr()[free.ravel()]
    solution = np.where(free, 0, field).astype(float).ravel()
    solution[free.ravel()] = scipy.sparse.linalg.spsolve(
        rows[:, free.ravel()].tocsc(), f[free.ravel()] - rows @ solution
    )
    return solution.reshape(field.shape)


def discs(shape, count, seed):
    """True within random discs or balls, with radii up to an eighth of the width."""
    random = np.random.default_rng(seed)
    places = np.indices(shape)
    covered = np.zeros(shape, bool)
    for _ in range(count):
        centre = random.integers(shape)[:, None, None, None]
        covered |= np.linalg.norm(places - centre, axis=0) < random.uniform(0, shape[2] / 8)
    return covered
