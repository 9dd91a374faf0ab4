"""Runs the benchmark program, and turns its results into the cells of tables."""

import json
import subprocess
from dataclasses import dataclass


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


def table(title: str, heads: list[str], rows: list[list[str]]) -> str:
    lines = [heads, ["---"] + ["---:"] * (len(heads) - 1), *rows]
    body = "\n".join("| " + " | ".join(line) + " |" for line in lines)
    return f"### {title}\n\n{body}\n" if rows else ""
