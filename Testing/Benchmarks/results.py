"""Runs the benchmark program and the peers, and writes their results as Markdown."""

import json
import re
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

GIB = 2**30


@dataclass
class Result:
    milliseconds: float
    counters: dict[str, float] = field(default_factory=dict)
    label: str = ""


class Bench:
    def __init__(self, program: str, has_gpu: bool, journal: Path | None) -> None:
        self.program, self.has_gpu, self.journal = program, has_gpu, journal
        self.devices: set[str] = set()

        # What an interrupted run has measured, in the order in which it is asked for again.
        lines = journal.read_text().splitlines() if journal and journal.exists() else []
        self.earlier: list[list[str]] = [json.loads(line) for line in lines]

    def output_of(self, name: str, command: list[str], check: bool) -> str:
        for entry in self.earlier:
            if entry[0] == name:
                self.earlier.remove(entry)
                return entry[1]
        done = subprocess.run(command, check=check, stdout=subprocess.PIPE, text=True)
        if self.journal and done.returncode == 0:
            with self.journal.open("a") as journal:
                print(json.dumps([name, done.stdout]), file=journal)
        return done.stdout

    def measure(self, scene: str, trials: list[str], *variables: str) -> dict[str, Result]:
        """In a fresh process, with these NAME=VALUE set. The trials run in the program's order."""
        print(f"{scene}: {', '.join(trials)}", file=sys.stderr)
        pattern = "^" + scene.replace("^", r"\^") + f"/({'|'.join(trials)})/"
        command = [self.program, f"--benchmark_filter={pattern}", "--benchmark_format=json"]
        output = self.output_of(pattern, ["env", *variables, *command], True)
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
        # A busy host slows the staged upload, but not the link, which is as quick either way.
        ways = ["up", "down"] if way == "up" else [way]
        return min(self.ceilings[each].milliseconds for each in ways) * count / GIB

    def from_script(self, command: list[str]) -> Result | None:
        """A script that can run prints "result", its ms, and its counters as JSON."""
        try:
            output = self.output_of(" ".join(command), command, False)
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
