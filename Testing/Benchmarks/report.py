"""Runs the benchmarks, and writes their tables between the markers of a Markdown page."""

import argparse
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

BEGIN, END = "<!-- tables: begin -->", "<!-- tables: end -->"


@dataclass
class Result:
    milliseconds: float
    label: str
    counters: dict[str, float]


Results = dict[str, dict[str, Result]]


def measure(command: list[str], pattern: str, results: Results) -> None:
    output = subprocess.run(
        [*command, f"--benchmark_filter={pattern}", "--benchmark_format=json"],
        check=True,
        stdout=subprocess.PIPE,
        text=True,
    ).stdout
    for entry in json.loads(output)["benchmarks"]:
        scene, what = entry["name"].split("/")[:2]
        if entry.get("error_occurred"):
            raise SystemExit(f"{scene}, {what}: {entry['error_message']}")
        counters = {key: value for key, value in entry.items() if isinstance(value, float)}
        result = Result(entry["real_time"], entry.get("label", ""), counters)
        results.setdefault(scene, {})[what] = result


def has_gpu() -> bool:
    try:
        return subprocess.run(["nvidia-smi", "-L"], capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


def measure_all(program: str) -> Results:
    command = [program] if has_gpu() else [program, "--cpu-only"]
    results: Results = {}
    measure(command, "-/first/", results)
    for scene, trials in list(results.items()):
        if "isovalue" in trials:
            measure(command, f"^{scene}/first/", results)
    return results


def number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


class Row:
    """One scene's results, as the cells of a table."""

    def __init__(self, trials: dict[str, Result]) -> None:
        self.trials = trials

    def time(self, what: str) -> str:
        return number(self.trials[what].milliseconds) if what in self.trials else "-"

    def versus(self, what: str, base: str) -> str:
        if what not in self.trials or base not in self.trials:
            return "-"
        return number(self.trials[what].milliseconds / self.trials[base].milliseconds) + "x"

    def counter(self, name: str) -> float:
        return self.trials.get("isovalue", self.trials["cpu"]).counters[name]


def table(title: str, heads: list[str], rows: list[list[str]]) -> str:
    lines = [heads, ["---"] + ["---:"] * (len(heads) - 1), *rows]
    body = "\n".join("| " + " | ".join(line) + " |" for line in lines)
    return f"### {title}\n\n{body}\n" if rows else ""


def peer_table(title: str, peer: str, name: str, rows: dict[str, Row]) -> str:
    heads = ["scene", "triangles", name, "GPU, new isovalue", "GPU, new volume", "CPU backend"]
    return table(
        title,
        heads,
        [
            [scene, f"{row.counter('triangles'):,.0f}", row.time(peer)]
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
                number(row.counter("device_bytes") / row.counter("volume_bytes")) + "x",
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


def hardware(results: Results) -> str:
    trials = next(iter(results.values()))
    devices = [
        re.search(r"\((.*)\)", trials[what].label) for what in ("isovalue", "cpu") if what in trials
    ]
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    names = [match[1] for match in (*devices, processor) if match]
    return f"Measured on: {'; '.join(names)}. Times are in ms, and speed-ups in brackets.\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="HalvixBenchmarks")
    parser.add_argument("page", type=Path)
    arguments = parser.parse_args()
    before, rest = arguments.page.read_text().split(BEGIN)
    after = rest.split(END)[1]

    results = measure_all(arguments.program)
    rows = {scene: Row(trials) for scene, trials in results.items()}
    parts = [
        hardware(results),
        peer_table("Images", "flying edges", "Flying Edges", rows),
        peer_table("Other grids, arrays and blocks", "contour", "Contour", rows),
        floor_table(rows),
        split_table(rows),
    ]
    tables = "\n".join(part for part in parts if part)
    print(tables)
    arguments.page.write_text(f"{before}{BEGIN}\n\n{tables}\n{END}{after}")


main()
