# SPDX-License-Identifier: BSD-3-Clause
"""Makes one wheel for glibc 2.28, Python 3.10 and GPUs of sm_75, and all that are later.

It builds with conda-forge's compilers and CUDA, which it installs into the given folder. Further
arguments go to pip wheel. The wheel goes into that folder too.
"""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import rattler
from elftools.elf.elffile import ELFFile

ROOT = Path(__file__).resolve().parents[1]
TOOLS = Path(sys.executable).parent

# CUDA 12 runs on drivers from 525 on. Later builds of oneTBB need a newer C++ library than
# manylinux_2_28 allows.
TOOLCHAIN = [
    "gxx_linux-64=12",
    "sysroot_linux-64=2.28",
    "cuda-nvcc=12.9",
    "cuda-cudart-static",
    "cuda-nvtx-dev",
    "tbb-devel=2021.7",
]
CARRIED = ["tbb", "cuda-cudart-static"]

# nanobind uses Python's stable interface from 3.12 on, so the two before get a module of their own.
PYTHONS = {"3.10": [], "3.11": [], "3.12": ["-Cwheel.py-api=cp312"]}
SHARED_TBB, PRIVATE_TBB = "libtbb.so.12", "libtbb-halvix.so.12"


def run(*command: str | Path, **variables: str | Path) -> None:
    variables["PATH"] = f"{TOOLS}:{os.environ['PATH']}"
    subprocess.run(command, check=True, env={**os.environ, **variables})


def environment(prefix: Path, packages: list[str]) -> Path:
    async def install() -> None:
        present = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], packages, virtual_packages=present)
        await rattler.install(records, prefix, show_progress=False)

    asyncio.run(install())
    return prefix


def build(work: Path, toolchain: Path, version: str, arguments: list[str]) -> Path:
    """Builds a wheel for one Python. All share a build folder, so Kernels is compiled once."""
    python = environment(work / f"python-{version}", [f"python={version}", "pip"]) / "bin/python"
    defined = {
        "HALVIX_BUILD_FILTERS": "OFF",
        "HALVIX_CUDA": "ON",
        "HALVIX_CUDA_FOR_RELEASE": "ON",
        "TBB_DIR": toolchain / "lib/cmake/TBB",
    }
    options = [f"-Ccmake.define.{name}={value}" for name, value in defined.items()]
    # The stable interface needs this CMake, and a change of CMake would compile everything again.
    options += [
        "-Ccmake.version=>=3.26",
        f"-Cbuild-dir={work / 'build'}",
        *PYTHONS[version],
        *arguments,
    ]
    wheels, compilers = work / "parts" / version, toolchain / "bin/x86_64-conda-linux-gnu"
    pip: list[str | Path] = [python, "-m", "pip", "wheel", "--verbose", "--no-deps", "-w", wheels]
    run(
        *pip,
        ROOT,
        *options,
        CC=f"{compilers}-gcc",
        CXX=f"{compilers}-g++",
        CUDACXX=toolchain / "bin/nvcc",
        CUDAHOSTCXX=f"{compilers}-g++",
        LDFLAGS="-static-libstdc++",
        CMAKE_BUILD_PARALLEL_LEVEL=str(os.cpu_count()),
    )
    return next(wheels.glob("*.whl"))


def make_tbb_private(package: Path, names: Path) -> None:
    """Renames the library and its symbols, which ParaView's own oneTBB would otherwise supply."""
    tbb = (package / "lib" / SHARED_TBB).rename(package / "lib" / PRIVATE_TBB)
    with tbb.open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".dynsym").iter_symbols()
        own = [symbol.name for symbol in symbols if "tbb" in symbol.name.lower()]
    names.write_text("".join(f"{name} halvix_{name}\n" for name in own))
    run("patchelf", "--set-soname", PRIVATE_TBB, tbb)
    for binary in [*package.rglob("*.so*"), *package.glob("bin/*")]:
        run("patchelf", "--rename-dynamic-symbols", names, binary)
        run("patchelf", "--replace-needed", SHARED_TBB, PRIVATE_TBB, binary)
        libraries = os.path.relpath(package / "lib", binary.parent)
        run("patchelf", "--set-rpath", f"$ORIGIN/{libraries}", binary)


def add_licences(toolchain: Path, folder: Path) -> None:
    for record in map(json.loads, map(Path.read_bytes, toolchain.glob("conda-meta/*.json"))):
        if record["name"] in CARRIED:
            licences = Path(record["extracted_package_dir"], "info/licenses")
            shutil.copytree(licences, folder / record["name"])


def main() -> None:
    destination = Path(sys.argv[1]).resolve()
    work = destination / "wheel"
    parts = work / "parts"
    shutil.rmtree(parts, ignore_errors=True)
    toolchain = environment(work / "toolchain", TOOLCHAIN)
    for version in PYTHONS:
        # Each wheel is unpacked over the last, and differs from it only in its module.
        run("wheel", "unpack", "--dest", parts, build(work, toolchain, version, sys.argv[2:]))
    tree = next(parts.glob("halvix-*"))
    make_tbb_private(tree / "halvix", parts / "symbols.txt")
    add_licences(toolchain, next(tree.glob("*.dist-info")) / "licenses")
    run("wheel", "pack", "--dest-dir", parts, tree)
    run("wheel", "tags", "--remove", "--python-tag", "cp310", next(parts.glob("*.whl")))
    checks = "--plat", "manylinux_2_28_x86_64", "--only-plat"
    run("auditwheel", "repair", *checks, "--wheel-dir", destination, next(parts.glob("*.whl")))


main()
