# SPDX-License-Identifier: BSD-3-Clause
"""Measures into a JSON file, or writes the tables of Markdown pages from such files."""

import argparse
import sys
from pathlib import Path

import analysis
import auto
import comparisons
import drawing
import fields
import filters
import functions
import halos
import jobs
import labels
import meshes
import scans
import surfaces
import uses
from results import GIB, Bench, NoResultError, NotMeasuredError, number, table

PARTS = {
    "jobs": jobs.tables,
    "peers": comparisons.tables,
    "filters": filters.tables,
    "meshes": meshes.tables,
    "surfaces": surfaces.tables,
    "labels": labels.tables,
    "fields": fields.tables,
    "analysis": analysis.tables,
    "scans": scans.tables,
    "uses": uses.tables,
    "functions": functions.tables,
    "halos": halos.tables,
    "auto": auto.tables,
    "drawing": drawing.tables,
}
PARTS_WITHOUT_GPU = ["peers", "filters"]
# These need a display, and a program that was built on another VTK.
PARTS_ON_REQUEST = ["drawing"]
ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "docs/performance.md", ROOT / "docs/benchmarks.md", ROOT / "README.md"]
CEILINGS = {
    "down": "down the link",
    "up": "up it, from ordinary memory",
    "device": "GPU's memory",
    "host": "host's memory",
}


def parts_for(bench: Bench) -> list[str]:
    return list(PARTS) if bench.machine.has_gpu else PARTS_WITHOUT_GPU


def rates_of(bench: Bench) -> list[str]:
    found = bench.ceilings
    return [number(1e-6 * GIB / found[w].milliseconds) if w in found else "-" for w in CEILINGS]


def around(name: str) -> tuple[Path, str, str, str]:
    """The page that has this table, and its text before, of and after the table."""
    begin, end = f"<!-- {name}: begin -->\n", f"\n<!-- {name}: end -->"
    page = next(page for page in PAGES if begin in page.read_text())
    before, rest = page.read_text().split(begin)
    text, after = rest.split(end)
    return page, before + begin, text, end + after


def with_machine(part: str, bench: Bench) -> str:
    """The other parts keep their machines, as they keep their tables. One run gets one row."""
    lines = around("machine")[2].strip().splitlines()[2:]
    rows = (line.strip("| ").split(" | ") for line in lines)
    machines = {name: tuple(cells) for names, *cells in rows for name in names.split(", ")}
    machines[part] = (bench.hardware(), *rates_of(bench))
    runs: dict[tuple[str, ...], list[str]] = {}
    for name in filter(machines.__contains__, PARTS):
        runs.setdefault(machines[name], []).append(name)
    heads = ["parts", "measured on", *CEILINGS.values()]
    return table(heads, [[", ".join(names), *cells] for cells, names in runs.items()], 2)


def measure(bench: Bench, parts: list[str]) -> None:
    if unfit := [part for part in parts if part not in parts_for(bench)]:
        sys.exit(f"This machine can measure {', '.join(parts_for(bench))}, but not {unfit[0]}.")
    rates_of(bench)
    for part in parts or [part for part in parts_for(bench) if part not in PARTS_ON_REQUEST]:
        print(*PARTS[part](bench).values(), sep="\n", flush=True)


def write(bench: Bench) -> None:
    for part in parts_for(bench):
        try:
            tables = PARTS[part](bench) | {"machine": with_machine(part, bench)}
        except NotMeasuredError as lacking:
            print(f'{bench.file}: {part} is left as it is, for lack of "{lacking}".')
            continue
        for name, text in tables.items():
            page, before, _, after = around(name)
            page.write_text(f"{before}\n{text}{after}")
        print(f"{bench.file}: {part} is written.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    measuring = commands.add_parser("measure", help="measure what the file does not hold yet")
    measuring.add_argument("program", help="HalvixBenchmarks")
    measuring.add_argument("file", type=Path)
    measuring.add_argument(
        "parts", nargs="*", help=f"of {', '.join(PARTS)}; all but drawing by default"
    )
    writing = commands.add_parser("write", help="write each part from the last file that has it")
    writing.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()
    try:
        if arguments.command == "measure":
            benches = [Bench(arguments.file, arguments.program)]
            measure(benches[0], arguments.parts)
        else:
            benches = [Bench(file) for file in arguments.files]
            for bench in benches:
                write(bench)
    except (NoResultError, OSError) as error:
        sys.exit(str(error))
    if failures := dict.fromkeys(failure for bench in benches for failure in bench.failures):
        sys.exit("\n  ".join(["Rows are left out, since these gave no right result:", *failures]))


main()
