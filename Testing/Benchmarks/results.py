"""Runs the benchmark program and the peers, and writes their results as Markdown."""

import json
import re
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cached_property

GIB = 2**30


@dataclass
class Result:
    milliseconds: float
    counters: dict[str, float] = field(default_factory=dict)
    label: str = ""


class Bench:
    def __init__(self, program: str, has_gpu: bool) -> None:
        self.program, self.has_gpu = program, has_gpu
        self.devices: set[str] = set()

    def measure(self, scene: str, trials: list[str]) -> dict[str, Result]:
        """In a fresh process. The trials run in the program's order."""
        print(f"{scene}: {', '.join(trials)}", file=sys.stderr)
        pattern = "^" + scene.replace("^", r"\^") + f"/({'|'.join(trials)})/"
        command = [self.program, f"--benchmark_filter={pattern}", "--benchmark_format=json"]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        results = {}
        for entry in json.loads(output)["benchmarks"]:
            trial, label = entry["name"].split("/")[1], entry.get("label", "")
            if entry.get("error_occurred"):
                raise SystemExit(f"{scene}, {trial}: {entry['error_message']}")
            counters = {key: value for key, value in entry.items() if isinstance(value, float)}
            results[trial] = Result(entry["real_time"], counters, label)
            self.devices.update(re.findall(r"^\w+ \((.*)\)", label))
        return results

    @cached_property
    def ceilings(self) -> dict[str, Result]:
        return self.measure("ceilings", [".*" if self.has_gpu else "host"])

    def floor(self, way: str, count: float) -> float:
        """The ms for that many bytes to go "up", "down", or through "device" or "host" memory."""
        return self.ceilings[way].milliseconds * count / GIB


def from_script(command: list[str]) -> Result | None:
    """A script that can run prints "result", its ms, and its counters as JSON."""
    try:
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout
    except FileNotFoundError:
        output = ""
    if found := re.search(r"^result (\S+) (.*)", output, re.M):
        return Result(float(found[1]), json.loads(found[2]))
    print(f"Left out, since it gave no result: {' '.join(command)}", file=sys.stderr)
    return None


def require_agreement(scene: str, results: list[Result]) -> None:
    """Contour drops the triangles whose corners round to one point, so not to the last one."""
    values = [result.counters["result"] for result in results if "result" in result.counters]
    if values and max(values) > 1.001 * min(values):
        raise SystemExit(f"{scene}: the results differ: {values}")


def number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def times(value: float) -> str:
    return number(value) + "x"


def table(heads: list[str], rows: list[list[str]]) -> str:
    lines = [heads, ["---"] + ["---:"] * (len(heads) - 1), *rows]
    return "".join("| " + " | ".join(line) + " |\n" for line in lines)
