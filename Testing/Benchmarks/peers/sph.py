# SPDX-License-Identifier: BSD-3-Clause
"""VTK's SPH interpolator. The arguments are the number of particles and the grid's side."""

import sys
from typing import Any

import numpy as np
from generated import noise
from timing import report, timed
from vtk_data import array_of, points_of, use_all_cores
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData
from vtkmodules.vtkFiltersPoints import vtkSPHCubicKernel, vtkSPHInterpolator


def main() -> None:
    label = use_all_cores()
    count, side = map(int, sys.argv[1:])
    positions, speeds = noise(6 * count).reshape(2, count, 3)
    particles = vtkPolyData()
    particles.SetPoints(points_of(positions.astype(np.float32)))
    particles.GetPointData().AddArray(array_of((2 * speeds - 1).astype(np.float32), "Velocity"))
    particles.GetPointData().AddArray(array_of(np.ones(count, np.float32), "Mass"))
    grid = vtkImageData()
    grid.SetDimensions(side, side, side)
    grid.SetSpacing(*[1 / (side - 1)] * 3)

    def interpolate(step: int) -> Any:
        # A new filter, since the particles count as new and an old one would keep its locator.
        kernel, peer = vtkSPHCubicKernel(), vtkSPHInterpolator()
        kernel.SetDimension(3)
        kernel.SetSpatialStep(2.56 / side * (1 - 1e-3 * step) / kernel.GetCutoffFactor())
        peer.SetKernel(kernel)
        peer.ShepardNormalizationOn()
        peer.SetInputData(grid)
        peer.SetSourceData(particles)
        peer.Update()
        return peer.GetOutput()

    milliseconds, output = timed(interpolate)
    # The samples that ParticleScenes.cxx adds up.
    velocity = output.GetPointData().GetArray("Velocity")
    samples = (place * (1 + side + side**2) for place in range(8, side - 8, 7))
    report(milliseconds, label, result=sum(abs(velocity.GetComponent(at, 1)) for at in samples))


main()
