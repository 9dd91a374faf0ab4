# SPDX-License-Identifier: BSD-3-Clause
"""Runs the halvix-check that was built with this package."""

import os
import sys
from pathlib import Path

from ._build import PROGRAMS_FROM_PACKAGE


def main() -> None:
    program = Path(__file__).resolve().parent / PROGRAMS_FROM_PACKAGE / "halvix-check"
    os.execv(program, [str(program), *sys.argv[1:]])


if __name__ == "__main__":
    main()
