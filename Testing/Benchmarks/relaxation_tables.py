"""The field relaxation's tables."""

from pyamg_peer import seconds_to_fill_holes
from results import Result, Results, Row, measure, number, table

PEER_SCENE, PEER_SIZE = "holes 4096^2", 4096


def measure_all(command: list[str]) -> Results:
    results: Results = {}
    measure(command, ".", results)
    if PEER_SCENE in results:
        seconds, unknowns = seconds_to_fill_holes(PEER_SIZE)
        if unknowns != results[PEER_SCENE]["cpu"].counters["missing"]:
            raise SystemExit("PyAMG was given other holes.")
        results[PEER_SCENE]["pyamg"] = Result(1e3 * seconds, "", {})
    return results


def rate(result: Result) -> float:
    """In G a second."""
    return result.counters["count"] / result.milliseconds / 1e6


def sweep_cells(row: Row, what: str, copy: Result | None) -> list[str]:
    if what not in row.trials or not copy:
        return ["-", "-"]
    bound = rate(copy) / row.trials[what].counters["bytes_a_sweep"]
    sweeps = rate(row.trials[what])
    return [number(bound), f"{number(sweeps)} ({number(sweeps / bound)}x)"]


def jacobi_table(rows: dict[str, Row]) -> str:
    copies = rows["copy"].trials
    heads = ["scene", "GPU bound", "GPU", "4 partitions take", "CPU bound", "CPU"]
    heads += ["whole filter on the GPU, ms", "bytes a sample"]
    return table(
        "Jacobi, in G samples a second",
        heads,
        [
            [
                scene,
                *sweep_cells(row, "gpu sweeps", copies.get("gpu")),
                row.versus("gpu sweeps in 4", "gpu sweeps"),
                *sweep_cells(row, "cpu sweeps", copies.get("cpu")),
                row.time("gpu"),
                number(row.trials["cpu sweeps"].counters["bytes_each"]),
            ]
            for scene, row in rows.items()
            if "cpu sweeps" in row.trials
        ],
    )


def plain_kernel_table(rows: dict[str, Row]) -> str:
    return table(
        "Jacobi against a plain kernel, in G samples a second",
        ["scene", "one sweep a launch", "Halvix over it"],
        [
            [scene, number(plain), number(rate(row.trials["gpu sweeps"]) / plain) + "x"]
            for scene, row in rows.items()
            if (plain := "plain kernel" in row.trials and rate(row.trials["plain kernel"]))
        ],
    )


def multigrid_table(rows: dict[str, Row]) -> str:
    return table(
        "Multigrid, whole filter",
        ["scene", "iterations", "GPU", "GPU, 4 partitions", "CPU", "PyAMG", "bytes a sample"],
        [
            [
                scene,
                f"{first.counters['passes']:.0f}",
                *(
                    f"{row.time(what)} ({row.versus('pyamg', what)})".replace(" (-)", "")
                    for what in ("gpu", "gpu in 4", "cpu")
                ),
                row.time("pyamg"),
                number(first.counters["bytes_each"]),
            ]
            for scene, row in rows.items()
            if scene != "copy" and "cpu sweeps" not in row.trials
            for first in [next(iter(row.trials.values()))]
        ],
    )


def tables(rows: dict[str, Row]) -> list[str]:
    return [multigrid_table(rows), jacobi_table(rows), plain_kernel_table(rows)]
