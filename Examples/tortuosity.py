# SPDX-License-Identifier: BSD-3-Clause
"""The tortuosity factors of a scan's label 0. Run it with pvpython, a scan and a .csv."""

import sys

from paraview import simple

scan = simple.OpenDataFile(sys.argv[1])
flow = simple.HalvixEffectiveConductivity(scan, Labels=[0], Conductivities=[1], Axis="All")
simple.SaveData(sys.argv[2], simple.OutputPort(flow, 1), Precision=8)
