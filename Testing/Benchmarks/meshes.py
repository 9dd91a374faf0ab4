# SPDX-License-Identifier: BSD-3-Clause
"""The contour and the gradient of unstructured meshes, beside VTK's."""

from results import Bench, Result, number, require_agreement, table, times

# The scene, and the arguments of peers/vtk_meshes.py.
ROWS = [
    ("tetrahedra 192", "contour tetrahedra 192"),
    ("hexahedra 256", "contour hexahedra 256"),
    ("tetrahedra 192, shuffled", "shuffled tetrahedra 192"),
    ("hexahedra 256, shuffled", "shuffled hexahedra 256"),
    ("polyhedra 128", "contour polyhedra 128"),
    ("Q-criterion of hexahedra 256", "q hexahedra 256"),
]


def tables(bench: Bench) -> dict[str, str]:
    def cells_of(row: tuple[str, str]) -> list[str]:
        scene, arguments = row
        own = bench.measure(scene, ["gpu", "kept", "field", "cpu"])
        peer = bench.from_script(f"vtk_meshes.py {arguments}")
        require_agreement(scene, [*own.values(), peer])

        def beside_peer(result: Result) -> str:
            ratio = peer.milliseconds / result.milliseconds
            return f"{number(result.milliseconds)} ({times(ratio)})"

        counters = own["gpu"].counters
        return [
            scene,
            peer.label.split(",")[0],
            number(peer.milliseconds),
            *(beside_peer(own[trial]) for trial in ("cpu", "gpu", "field")),
            "-" if arguments.startswith("q ") else beside_peer(own["kept"]),
            number(counters["peak"] / counters["input"]),
        ]

    heads = ["scene", "peer", "its time", "CPU", "GPU, new mesh", "new field", "new isovalue"]
    return {"meshes": table([*heads, "GPU memory over input"], bench.rows(ROWS, cells_of), 2)}
