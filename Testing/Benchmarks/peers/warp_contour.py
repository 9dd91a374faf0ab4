# SPDX-License-Identifier: BSD-3-Clause
"""Warp's marching cubes on a gyroid that stays on the GPU.

The argument is the gyroid's size. The surface is brought to the host, unless "device" follows.
"""

import importlib
import sys
from typing import Any

from generated import gyroid_values, isovalue
from timing import report, timed


def main() -> None:
    warp = importlib.import_module("warp")
    extract = importlib.import_module("warp.geometry").IsoSurfaceMarchingCubes.extract
    device = warp.get_device("cuda:0")
    # Like Halvix, it may keep its memory between runs: on the GPU, and page-locked for the surface.
    if device.is_mempool_enabled:
        warp.set_mempool_release_threshold(device, device.total_memory)
    buffers: list[Any] = []
    field = warp.array(gyroid_values(int(sys.argv[1]), 1), dtype=warp.float32, device=device)

    def contour(step: int) -> int:
        surface = extract(field, isovalue(step))
        if "device" in sys.argv:
            warp.synchronize()
            return int(surface[1].size)
        if not buffers:
            buffers.extend(
                warp.empty(2 * part.size, dtype=part.dtype, device="cpu", pinned=device.is_cuda)
                for part in surface
            )
        for buffer, part in zip(buffers, surface, strict=True):
            warp.copy(buffer, part, count=part.size)
        warp.synchronize()
        return int(surface[1].size)

    milliseconds, corners = timed(contour)
    report(milliseconds, f"Warp {warp.__version__}", result=corners // 3)


main()
