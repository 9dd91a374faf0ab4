# SPDX-License-Identifier: BSD-3-Clause
"""The halos of a periodic cosmology snapshot, with 20 particles or more.

Run it with pvpython or pvbatch, the snapshot, the side of its box, and a .csv.
"""

import sys

from paraview import simple

snapshot, side = simple.OpenDataFile(sys.argv[1]), float(sys.argv[2])
halos = simple.HalvixClusters(
    snapshot, UseBox=1, Box=[0, side] * 3, Periodic=[1, 1, 1], MinimumSize=20
)
simple.SaveData(sys.argv[3], simple.OutputPort(halos, 1), Precision=9)
