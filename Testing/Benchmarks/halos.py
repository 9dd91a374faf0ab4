# SPDX-License-Identifier: BSD-3-Clause
"""What partitions exchange, and a model of the time on eight GPUs."""

from results import Bench, Result, number, table

SCENES = [
    "diagonals 8192^2, 1000 sweeps",
    "wave 512^3, 1000 sweeps",
    "holes 512^3",
    "sphere 10 M",
    "box 64 M, 8 blocks",
]

# One way, for each GPU of an HGX H100 or H200.
NVLINK_BYTES_A_MILLISECOND = 450e6


def halo_of(counters: dict[str, float]) -> str:
    megabytes, copies = counters["halo bytes"] / 1e6, counters["halo copies"]
    return f"{number(megabytes)} MB in {copies:.0f}"


def model_of(bench: Bench, one: Result, eight: Result) -> list[float]:
    counters = eight.counters
    transfers = bench.floor("up", counters["up"]) + bench.floor("down", counters["down"])
    exposed = counters["halo bytes"] / 8
    links = exposed / NVLINK_BYTES_A_MILLISECOND, bench.floor("down", exposed)
    parts = [one.milliseconds, transfers, counters["kernels"], counters["calls"]]
    return parts + [
        transfers + max(counters["calls"], counters["kernels"] / 8 + link) for link in links
    ]


def tables(bench: Bench) -> dict[str, str]:
    def traces(scene: str) -> list[Result]:
        return list(bench.measure(scene, ["trace ."]).values())

    def halo_row(scene: str) -> list[str]:
        return [scene, *(halo_of(result.counters) for result in traces(scene)[1:])]

    def model_row(scene: str) -> list[str]:
        one, *_, eight = traces(scene)
        return [scene, *map(number, model_of(bench, one, eight))]

    halos, models = bench.rows(SCENES, halo_row), bench.rows(SCENES, model_row)
    heads = ["scene", "one GPU", "transfers", "kernels", "calls", "model: NVLink", "model: PCIe"]
    return {
        "halos": table(["scene", "2 partitions", "4", "8"], halos),
        "model": table(heads, models),
    }
