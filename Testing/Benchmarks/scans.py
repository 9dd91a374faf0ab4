# SPDX-License-Identifier: BSD-3-Clause
"""Outliers, normals and denoising beside VTK and Open3D."""

from results import Bench, number, table, times

STEPS = ["outliers", "normals", "consistent normals", "denoise"]
INPUTS = {"sphere 1 M": 1, "sphere 10 M": 10, "clusters 10 M": 10, "sphere 100 M": 100}


def tables(bench: Bench) -> dict[str, str]:
    def own_row(row: tuple[str, str]) -> list[str]:
        step, name = row
        own = bench.measure(f"{name}, {step}", ["gpu", "cpu"] if INPUTS[name] == 1 else ["gpu"])
        gpu, millions = own["gpu"], INPUTS[name]
        return [
            *row,
            number(own["cpu"].milliseconds) if "cpu" in own else "-",
            number(gpu.milliseconds),
            number(gpu.milliseconds / millions),
            number(gpu.counters["peak"] / millions / 1e6),
        ]

    def peer_row(row: tuple[str, str]) -> list[str]:
        step, library = row
        peer = bench.from_script(f"scan_cleaning.py {library} {step} 1000000")
        small = bench.measure(f"sphere 1 M, {step}", ["gpu", "cpu"])
        large = bench.measure(f"sphere 10 M, {step}", ["gpu"])["gpu"]
        own = small["cpu"].milliseconds, small["gpu"].milliseconds, large.milliseconds / 10
        ratios = [times(peer.milliseconds / time) for time in own]
        return [step, peer.label, number(peer.milliseconds), *ratios]

    heads = ["step", "input", "CPU", "GPU", "GPU, ns a point", "device memory, bytes a point"]
    peer_heads = ["step", "peer", "its time", "CPU", "GPU", "GPU at 10 M, for each point"]
    rows = [(step, name) for step in STEPS for name in INPUTS]
    peers = [(step, library) for step in STEPS[:2] for library in ("vtk", "open3d")]
    return {
        "scans": table(heads, bench.rows(rows, own_row), 2),
        "scan peers": table(peer_heads, bench.rows(peers, peer_row), 2),
    }
