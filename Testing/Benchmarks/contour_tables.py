"""The contour's tables."""

from results import Results, Row, measure, number, table


def measure_all(command: list[str]) -> Results:
    results: Results = {}
    measure(command, "-/first/", results)
    for scene, trials in list(results.items()):
        if "isovalue" in trials:
            measure(command, f"^{scene}/first/", results)
    return results


def counter(row: Row, name: str) -> float:
    return row.trials.get("isovalue", row.trials["cpu"]).counters[name]


def peer_table(title: str, peer: str, name: str, rows: dict[str, Row]) -> str:
    heads = ["scene", "triangles", name, "GPU, new isovalue", "GPU, new volume", "CPU backend"]
    return table(
        title,
        heads,
        [
            [scene, f"{counter(row, 'triangles'):,.0f}", row.time(peer)]
            + [
                f"{row.time(what)} ({row.versus(peer, what)})"
                for what in ("isovalue", "volume", "cpu")
            ]
            for scene, row in rows.items()
            if peer in row.trials
        ],
    ).replace("- (-)", "-")


def floor_table(rows: dict[str, Row]) -> str:
    heads = ["scene", "read + download", "new isovalue over it", "staged upload"]
    heads += ["new volume over it", "device memory over volume", "first update"]
    return table(
        "Against the floors",
        heads,
        [
            [
                scene,
                row.time("isovalue floor"),
                row.versus("isovalue", "isovalue floor"),
                row.time("volume floor"),
                row.versus("volume", "volume floor"),
                number(counter(row, "device_bytes") / counter(row, "volume_bytes")) + "x",
                row.time("first"),
            ]
            for scene, row in rows.items()
            if "isovalue floor" in row.trials
        ],
    )


def split_table(rows: dict[str, Row]) -> str:
    trials = [
        ("4 partitions, new isovalue", "isovalue in 4", "isovalue"),
        ("4 partitions, new volume", "volume in 4", "volume"),
        ("MemoryLimit an eighth of the volume", "streamed", "volume"),
    ]
    return table(
        "Split and streamed",
        ["scene", "time", "over 1 partition, unlimited"],
        [
            [f"{scene}: {title}", row.time(what), row.versus(what, base)]
            for scene, row in rows.items()
            for title, what, base in trials
            if what in row.trials
        ],
    )


def tables(rows: dict[str, Row]) -> list[str]:
    return [
        peer_table("Images", "flying edges", "Flying Edges", rows),
        peer_table("Other grids, arrays and blocks", "contour", "Contour", rows),
        floor_table(rows),
        split_table(rows),
    ]
