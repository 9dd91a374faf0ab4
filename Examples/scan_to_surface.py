# SPDX-License-Identifier: BSD-3-Clause
"""From a raw scan with outliers to a closed surface, by Poisson's equation.

Run it with pvpython or pvbatch, the scan, and a .pvtp.
"""

import sys

from paraview import simple

scan = simple.OpenDataFile(sys.argv[1])
# Far outliers widen the threshold, so a second pass finds the near ones.
kept = simple.HalvixOutliers(simple.HalvixOutliers(scan), Deviations=4)
oriented = simple.HalvixPointNormals(simple.HalvixDenoise(kept))

# The threshold is a few times the points' spacing.
kept.UpdatePipeline()
radius = 1.5 * kept.FieldData["OutlierThreshold"].GetRange()[0]
grid = simple.HalvixParticlesToGrid(
    oriented, Weighting="Volume", Radius=radius, Spacing=radius / 4, AllArrays=0, Arrays=["Normals"]
)

# These vectors are minus the gradient of a field that is 0 outside the surface, and level inside.
vectors = simple.Calculator(grid, ResultArrayName="V", Function="Density * Normals")
source = simple.HalvixGradient(
    vectors, ScalarArray=["POINTS", "V"], ComputeGradient=0, ComputeDivergence=1
)
start = simple.Calculator(source, ResultArrayName="Inside", Function="0")
field = simple.HalvixFieldRelaxation(
    start, Field=["POINTS", "Inside"], Source=["POINTS", "Divergence"], Fixed="Border"
)

# Across the surface the field rises by the thickness of the layer of Density, which is 0.66 radii.
level = 0.66 * radius / 2
surface = simple.HalvixContour(field, ContourBy=["POINTS", "Inside"], Isosurfaces=[level])
simple.SaveData(sys.argv[2], surface)
