# SPDX-License-Identifier: BSD-3-Clause
"""The filters on surfaces, beside VTK's."""

from results import Bench, Result, number, require_agreement, table, times

# The scene, the arguments of peers/vtk_surfaces.py, and the filter that it times.
ROWS = [
    ("parts of gyroid 1024", "parts gyroid 1024", "vtkPolyDataConnectivityFilter"),
    ("parts of noise 242", "parts noise 242", "vtkPolyDataConnectivityFilter"),
    ("smooth gyroid 1024", "smooth gyroid 1024", "vtkWindowedSincPolyDataFilter"),
    ("decimate gyroid 512", "decimate gyroid 512", "vtkQuadricDecimation"),
]


def tables(bench: Bench) -> dict[str, str]:
    def cells_of(row: tuple[str, str, str]) -> list[str]:
        scene, arguments, name = row
        own = bench.measure(scene, ["gpu", "kept", "cpu"])
        peer = bench.from_script(f"vtk_surfaces.py {arguments}")
        require_agreement(scene, [*own.values(), peer])

        def beside_peer(result: Result) -> str:
            return (
                f"{number(result.milliseconds)} ({times(peer.milliseconds / result.milliseconds)})"
            )

        gpu = own["gpu"]
        return [
            scene,
            name,
            number(gpu.counters["triangles"] / 1e6),
            number(peer.milliseconds),
            beside_peer(own["cpu"]),
            beside_peer(gpu),
            number(own["kept"].milliseconds),
            number(gpu.counters["peak"] / gpu.counters["triangles"]),
        ]

    heads = ["job", "peer", "M triangles", "its time", "CPU", "GPU", "input kept"]
    return {
        "surfaces": table([*heads, "bytes a triangle"], bench.rows(ROWS, cells_of), 2),
    }
