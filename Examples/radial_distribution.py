# SPDX-License-Identifier: BSD-3-Clause
"""The radial distribution of a liquid in a periodic cube round the origin.

Run it with pvpython or pvbatch, the atoms, the side of their box, and a .csv.
"""

import sys

from paraview import simple

atoms, half = simple.OpenDataFile(sys.argv[1]), float(sys.argv[2]) / 2
pairs = simple.HalvixNeighbors(atoms, UseBox=1, Box=[-half, half] * 3, Periodic=[1, 1, 1])
pairs.Radius, pairs.Bins = half / 2, 50
simple.SaveData(sys.argv[3], simple.OutputPort(pairs, 1), Precision=9)
