# SPDX-License-Identifier: BSD-3-Clause
"""The package halvix, in pvpython or in VTK's own Python."""

import subprocess
import sys
import unittest
from importlib.util import find_spec
from pathlib import Path

import halvix
import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource

ROOT = Path(__file__).resolve().parents[2]


def output_of(algorithm, data):
    algorithm.SetInputDataObject(data)
    algorithm.Update()
    return algorithm.GetOutputDataObject(0)


def wavelet():
    source = vtkRTAnalyticSource()
    source.Update()
    return source.GetOutput()


def cloud_of(positions):
    points = vtkPoints()
    points.SetData(numpy_to_vtk(positions, deep=True))
    cloud = vtkPolyData()
    cloud.SetPoints(points)
    return cloud


def array_of(data, name):
    return vtk_to_numpy(data.GetPointData().GetArray(name))


class Package(unittest.TestCase):
    def test_every_class_of_the_module_is_there(self):
        names = sorted(header.stem for header in (ROOT / "Filters").glob("vtkHalvix*.h"))
        self.assertEqual(sorted(name for name in halvix.__all__ if "vtk" in name), names)

    @unittest.skipUnless(find_spec("halvix.vtkHalvixRendering"), "This VTK does not draw.")
    def test_the_mapper_is_loaded_on_demand(self):
        self.assertNotIn("halvix.vtkHalvixRendering", sys.modules)
        mapper = halvix.vtkHalvixSurfaceMapper()
        mapper.SetScalarRange(1, 2)
        self.assertEqual((mapper.GetReport(), mapper.GetBytesUploaded()), ("", 0))

    def test_the_contour_has_the_triangles_of_flying_edges(self):
        counts = []
        for contour in (halvix.vtkHalvixContour(), vtkFlyingEdges3D()):
            contour.GenerateValues(3, 100, 200)
            counts.append(output_of(contour, wavelet()).GetNumberOfCells())
        self.assertEqual(*counts)

    def test_the_relaxation_fills_a_ramp(self):
        image = wavelet()
        values = array_of(image, "RTData").reshape(21, 21, 21)
        values[:] = np.arange(21)
        values[5:15, 5:15, 5:15] = np.nan
        filled = output_of(halvix.vtkHalvixFieldRelaxation(), image)
        np.testing.assert_allclose(array_of(filled, "RTData"), np.arange(21**3) % 21, atol=2e-3)

    def test_the_smoother_flattens_a_sheet(self):
        sheet = np.random.default_rng(1).random((3000, 3)) * [1, 1, 0.02]
        smoothed = output_of(halvix.vtkHalvixPointSmoother(), cloud_of(sheet))
        heights = vtk_to_numpy(smoothed.GetPoints().GetData())[:, 2]
        self.assertLess(heights.std(), sheet[:, 2].std() / 2)

    def test_the_particle_filters_see_periodic_faces(self):
        cloud = cloud_of(np.mgrid[0.05:1:0.1, 0.05:1:0.1, 0.05:1:0.1].reshape(3, -1).T)
        ghosts, grid = halvix.vtkHalvixParticleGhosts(), halvix.vtkHalvixParticlesToGrid()
        for periodic in (ghosts, grid):
            periodic.UseBoxOn()
            periodic.SetBox([0, 1] * 3)
            periodic.SetPeriodic(1, 1, 1)
        ghosts.SetGhostWidth(0.1)
        self.assertEqual(output_of(ghosts, cloud).GetNumberOfPoints(), 12**3)
        owned = halvix.vtkHalvixGhostExchange()
        owned.RemoveGhostsOn()
        self.assertEqual(output_of(owned, ghosts.GetOutputDataObject(0)).GetNumberOfPoints(), 1000)
        grid.SetDimensions(8, 8, 8)
        np.testing.assert_allclose(array_of(output_of(grid, cloud), "Density"), 1000, rtol=0.01)

    def test_settings_are_read_back(self):
        ghosts = halvix.vtkHalvixParticleGhosts()
        ghosts.SetBox(0, 1, 2, 3, 4, 5)
        ghosts.SetPeriodic([1, 0, 1])
        ghosts.SetBackend(ghosts.CPU)
        self.assertEqual(ghosts.GetBox(), (0, 1, 2, 3, 4, 5))
        self.assertEqual(ghosts.GetPeriodic(), (1, 0, 1))
        self.assertEqual(ghosts.GetBackend(), 2)

    def test_an_error_reaches_an_observer(self):
        smoother, events = halvix.vtkHalvixPointSmoother(), []
        smoother.AddObserver("ErrorEvent", lambda _, event: events.append(event))
        smoother.SetNeighbors(0)
        self.assertEqual(output_of(smoother, cloud_of(np.eye(3))).GetNumberOfPoints(), 0)
        self.assertEqual(events, ["ErrorEvent"])
        self.assertNotEqual(smoother.GetErrorCode(), 0)

    @unittest.skipUnless(Path(sys.executable).name.startswith("python"), "pvpython has no -m.")
    def test_the_package_runs_the_check(self):
        printed = subprocess.check_output([sys.executable, "-m", "halvix", "--version"], text=True)
        self.assertEqual(printed.strip(), halvix.__version__)


unittest.main(verbosity=2)
