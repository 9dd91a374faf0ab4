# SPDX-License-Identifier: BSD-3-Clause
"""Runs the benchmark program and the peers, keeps their results, and formats them as Markdown."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypeVar

GIB = 2**30
SCRIPTS = Path(__file__).with_name("peers")

Item = TypeVar("Item")


@dataclass
class Result:
    milliseconds: float
    counters: dict[str, float] = field(default_factory=dict)
    label: str = ""


Trials = dict[str, Result]


class NoResultError(Exception):
    """A program failed, or its result is wrong. That costs a row, and the rest goes on."""


class NotMeasuredError(Exception):
    """The file that is being read lacks a measurement."""


@dataclass
class Machine:
    processor: str
    memory: int
    has_gpu: bool


def this_machine() -> Machine:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[:1]
    program = shutil.which("nvidia-smi")
    return Machine(
        "".join(processor),
        os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE"),
        bool(program and subprocess.run([program, "-L"], capture_output=True).returncode == 0),
    )


def output_of(command: list[str]) -> str:
    try:
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise NoResultError(str(error)) from error


class Bench:
    """One machine's results, in a JSON file. With a program, it measures what the file lacks."""

    def __init__(self, file: Path, program: str = "") -> None:
        self.file, self.program = file, program
        self.failures: list[str] = []
        self.tried: set[str] = set()
        here = {"machine": asdict(this_machine()), "runs": {}} if program else {}
        self.stored = here if program and not file.exists() else json.loads(file.read_text())
        self.machine = Machine(**self.stored["machine"])
        if program and self.machine.processor != here["machine"]["processor"]:
            raise SystemExit(f"{file} is from another machine. Name a new file.")

    def recall(self, key: str, run: Callable[[], Trials]) -> Trials:
        runs = self.stored["runs"]
        # What failed in an earlier command gets one more try.
        if self.program and key not in self.tried and "trials" not in runs.get(key, {}):
            self.tried.add(key)
            start = time.perf_counter()
            try:
                runs[key] = {"trials": {name: asdict(result) for name, result in run().items()}}
            except NoResultError as error:
                runs[key] = {"error": str(error)}
            print(f"{time.perf_counter() - start:5.1f} s  {key}", file=sys.stderr)
            # An interruption must not leave half a file.
            draft = self.file.with_suffix(".draft")
            draft.write_text(json.dumps(self.stored, indent=1))
            draft.replace(self.file)
        if key not in runs:
            raise NotMeasuredError(key)
        if "error" in runs[key]:
            raise NoResultError(f"{key}: {runs[key]['error']}")
        return {name: Result(**result) for name, result in runs[key]["trials"].items()}

    def measure(self, scene: str, trials: list[str], *variables: str, repeat: int = 0) -> Trials:
        """In a fresh process, with these NAME=VALUE set. The trials run in the program's order."""

        def run() -> Trials:
            pattern = "^" + scene.replace("^", r"\^") + f"/({'|'.join(trials)})/"
            command = [self.program, f"--benchmark_filter={pattern}", "--benchmark_format=json"]
            output = output_of(["env", *variables, *command])
            if not output:
                raise NoResultError("The program has no such scene.")
            results = {}
            for entry in json.loads(output)["benchmarks"]:
                trial = entry["name"].split("/")[1]
                if entry.get("error_occurred"):
                    raise NoResultError(f"{trial}: {entry['error_message']}")
                counters = {key: value for key, value in entry.items() if isinstance(value, float)}
                results[trial] = Result(entry["real_time"], counters, entry.get("label", ""))
            return results

        return self.recall(f"{scene}: {', '.join(trials)}" + f" ({repeat})" * (repeat > 0), run)

    def from_script(self, call: str, *interpreter: str) -> Result:
        """A script of peers/ and its arguments. It prints its result only if that is right."""

        def run() -> Trials:
            script, *arguments = call.split()
            command = [*(interpreter or [sys.executable]), str(SCRIPTS / script), *arguments]
            if found := re.search(r"^result (.*)", output_of(command), re.M):
                return {"script": Result(**json.loads(found[1]))}
            raise NoResultError("It printed no result.")

        return self.recall(call, run)["script"]

    def rows(self, items: Iterable[Item], row_of: Callable[[Item], list[str]]) -> list[list[str]]:
        """Leaves out the rows that are empty or fail, and notes the failures."""
        rows = []
        for item in items:
            try:
                rows.append(row_of(item))
            except NoResultError as error:
                self.failures.append(str(error))
        return [row for row in rows if row]

    @property
    def ceilings(self) -> Trials:
        return self.measure("ceilings", [".*" if self.machine.has_gpu else "host"])

    def floor(self, way: str, count: float) -> float:
        """The ms for that many bytes to go "up", "down", or through "device" or "host" memory."""
        # A busy host slows the staged upload, but not the link, which is as quick either way.
        ways = ["up", "down"] if way == "up" else [way]
        return min(self.ceilings[each].milliseconds for each in ways) * count / GIB

    def hardware(self) -> str:
        """As Halvix's filters report it."""
        runs = [run.get("trials", {}) for run in self.stored["runs"].values()]
        labels = "\n".join(result["label"] for trials in runs for result in trials.values())
        devices = set(re.findall(r"^\w+ \((.*)\)", labels, re.M))
        return "; ".join([*sorted(devices, reverse=True), self.machine.processor])


def require_agreement(scene: str, results: Iterable[Result]) -> None:
    """Contour drops the triangles whose corners round to one point, so not to the last one."""
    values = [result.counters["result"] for result in results if "result" in result.counters]
    if values and not all(value <= 1.001 * min(values) for value in values):
        raise NoResultError(f"{scene}: the results differ: {values}")


def number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def times(value: float) -> str:
    return number(value) + "x"


def table(heads: list[str], rows: list[list[str]], text_columns: int = 1) -> str:
    rule = ["---"] * text_columns + ["---:"] * (len(heads) - text_columns)
    return "".join("| " + " | ".join(line) + " |\n" for line in [heads, rule, *rows])


def beside(result: Result | None, peer: Result | None) -> str:
    """A time, and how many times as long the peer took."""
    if result is None:
        return "-"
    ratio = f" ({times(peer.milliseconds / result.milliseconds)})" if peer else ""
    return number(result.milliseconds) + ratio
