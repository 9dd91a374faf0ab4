# SPDX-License-Identifier: BSD-3-Clause
"""Label Surfaces beside VTK's surface nets, and on few and many labels."""

from results import Bench, Result, number, require_agreement, table, times

# The scene, and the argument of peers/vtk_labels.py if that makes the same input.
ROWS = [("grains 512", "512"), ("cubes of 100 labels", ""), ("cubes of 100000 labels", "")]


def tables(bench: Bench) -> dict[str, str]:
    def cells_of(row: tuple[str, str]) -> list[str]:
        scene, size = row
        own = bench.measure(scene, ["gpu", "kept", "cpu"])
        peer = bench.from_script(f"vtk_labels.py {size}") if size else None
        require_agreement(scene, [*own.values(), *([peer] if peer else [])])

        def beside_peer(result: Result) -> str:
            ratio = f" ({times(peer.milliseconds / result.milliseconds)})" if peer else ""
            return number(result.milliseconds) + ratio

        gpu = own["gpu"]
        up, down = gpu.counters["up"], gpu.counters["down"]
        return [
            scene,
            number(gpu.counters["result"] / 1e6),
            number(peer.milliseconds) if peer else "-",
            beside_peer(own["cpu"]),
            beside_peer(gpu),
            number(bench.floor("up", up) + bench.floor("down", down)),
            number(gpu.counters["first"]),
            number(own["kept"].milliseconds),
            *(number(count / 1e6) for count in (up, down, gpu.counters["peak"])),
        ]

    heads = ["input", "M triangles", "vtkSurfaceNets3D", "CPU", "GPU", "floor", "first run"]
    sizes = ["image, MB", "download, MB", "device memory, MB"]
    return {"labels": table([*heads, "input kept", *sizes], bench.rows(ROWS, cells_of))}
