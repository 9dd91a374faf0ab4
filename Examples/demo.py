# SPDX-License-Identifier: BSD-3-Clause
"""Runs the manual's seven recipes on generated files, and saves a picture of each."""

import argparse
import contextlib
import io
import runpy
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from paraview import simple
from vtkmodules.vtkIOLegacy import vtkDataSetWriter

HERE = Path(__file__).parent
DATA = runpy.run_path(str(HERE / "demo_data.py"))

# Each job, its recipe, its data and that data's share of the size, and the recipe's arguments.
JOBS = [
    ("Three isovalues on the screen", "isovalues", "gyroid", 1, []),
    ("A volume to a reduced part", "scan_to_stl", "noisy_ring", 0.75, ["0", "{}.stl"]),
    ("A label map to surfaces", "electrode_phases", "electrode", 0.5, []),
    ("The vortices of a flow", "vortices", "flow", 0.25, ["V", "0.2"]),
    ("A porous sample to its tortuosity", "tortuosity", "electrode", 0.5, ["{}.csv"]),
    ("A raw scan to clean points", "clean_scan", "terrain_scan", 1, ["{}.vtk"]),
    ("Particles to a halo table", "find_halos", "snapshot", 1, ["100", "{}.csv"]),
]


def save(data: Any, file: Path) -> None:
    writer = vtkDataSetWriter()
    writer.SetInputData(data)
    writer.SetFileName(str(file))
    writer.SetFileTypeToBinary()
    writer.Write()


def run_recipe(name: str, arguments: list[str]) -> str:
    """Returns where its first Halvix filter ran."""
    simple.ResetSession()
    sys.argv = [str(HERE / f"{name}.py"), *arguments]
    with contextlib.redirect_stdout(io.StringIO()):
        runpy.run_path(sys.argv[0])
    first = next(one for one in simple.GetSources().values() if "Backend" in one.ListProperties())
    output = first.GetClientSideObject().GetOutputDataObject(0)
    return str(output.GetFieldData().GetAbstractArray("HalvixBackend").GetValue(0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=192, help="the volume's side; the rest follows")
    parser.add_argument("--pictures", type=Path, default=Path(), help="folder to save into")
    options = parser.parse_args()
    options.pictures.mkdir(parents=True, exist_ok=True)
    print(f"{'job, with reading and saving':36}{'points':>11}{'seconds':>9}  backend")
    with tempfile.TemporaryDirectory() as scratch:
        for job, recipe, kind, share, more in JOBS:
            data, file = DATA[kind](round(share * options.size)), Path(scratch, f"{kind}.vtk")
            save(data, file)
            arguments = [str(file), *(one.format(Path(scratch, recipe)) for one in more)]
            start = time.perf_counter()
            backend = run_recipe(recipe, arguments)
            seconds = time.perf_counter() - start
            print(f"{job:36}{data.GetNumberOfPoints():11,}{seconds:9.2f}  {backend}", flush=True)
            run_recipe(recipe, [*arguments, str(options.pictures / f"{recipe}.png")])
    print(f"\nThe pictures are in {options.pictures.resolve()}")


main()
