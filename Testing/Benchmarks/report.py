"""Runs the benchmarks, and writes each table between its markers in a Markdown page."""

import argparse
import re
import shutil
import subprocess
from pathlib import Path

import auto
import filters
import halos
import uses
from results import GIB, Bench, number

PARTS = {"filters": filters.tables, "auto": auto.tables, "uses": uses.tables, "halos": halos.tables}


def has_gpu() -> bool:
    program = shutil.which("nvidia-smi")
    return bool(program and subprocess.run([program, "-L"], capture_output=True).returncode == 0)


def machine(bench: Bench) -> str:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[:1]
    names = {
        "down": "down the link",
        "up": "up it from ordinary memory",
        "device": "in the GPU's memory",
        "host": "in the host's",
    }
    rates = [
        f"{number(1e-6 * GIB / bench.ceilings[way].milliseconds)} {names[way]}"
        for way in names
        if way in bench.ceilings
    ]
    parts = sorted(bench.devices, reverse=True) + processor
    return f"Measured on: {'; '.join(parts)}. GB/s: {', '.join(rates)}.\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="HalvixBenchmarks")
    parser.add_argument("page", type=Path)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--journal", type=Path, help="keeps results, to resume from")
    arguments = parser.parse_args()
    bench = Bench(arguments.program, has_gpu(), arguments.journal)
    for part in arguments.parts or (PARTS if bench.has_gpu else ["filters"]):
        tables = PARTS[part](bench)
        if part == "filters":
            tables["machine"] = machine(bench)
        for name, text in tables.items():
            begin, end = f"<!-- {name}: begin -->", f"<!-- {name}: end -->"
            before, rest = arguments.page.read_text().split(begin)
            arguments.page.write_text(f"{before}{begin}\n\n{text}\n{end}{rest.split(end)[1]}")
            print(text)


main()
