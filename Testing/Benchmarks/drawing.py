# SPDX-License-Identifier: BSD-3-Clause
"""A new isovalue on ParaView's screen, and the mapper's first frame in plain VTK."""

import json

from results import Bench, Result, Trials, number, output_of, table, times

GYROID = (1024, 1)
SCENE = "gyroid {} x {}".format(*GYROID)
STEPS = ["filter", "geometry", "information", "frame", "redraw"]
MAPPERS = ["vtkPolyDataMapper", "Halvix, from the GPU", "Halvix, uploaded"]


def on_screen(bench: Bench, scene: str) -> list[str]:
    result = bench.from_script("isovalue_on_screen.py {} {}".format(*GYROID), "pvpython", "--dr")
    figures = [result.milliseconds, *(result.counters[name] for name in [*STEPS, "stock"])]
    return [scene, result.label, *map(number, figures)]


def first_frame(bench: Bench, mapper: str) -> list[str]:
    def run() -> Trials:
        found = json.loads(output_of(["HalvixFirstFrame", *map(str, GYROID)]))
        return {name: Result(**result) for name, result in found.items()}

    trials = bench.recall("HalvixFirstFrame", run)
    result, peer = trials[mapper], trials[MAPPERS[0]]
    figures = result.milliseconds, *(result.counters[n] for n in ("first", "next", "redraw"))
    lead = times(peer.milliseconds / result.milliseconds)
    return [mapper, result.label, *map(number, figures), lead]


def tables(bench: Bench) -> dict[str, str]:
    heads = ["new mapper", "first of the process", "next surface", "redraw", "lead"]
    return {
        "on screen": table(
            ["scene", "way", "all", *STEPS, "all with Surface: unoptimised, one run"],
            bench.rows([SCENE], lambda scene: on_screen(bench, scene)),
            2,
        ),
        "first frame": table(
            [SCENE, "way", *heads],
            bench.rows(MAPPERS, lambda mapper: first_frame(bench, mapper)),
            2,
        ),
    }
