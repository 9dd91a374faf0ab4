# SPDX-License-Identifier: BSD-3-Clause
"""Seven whole jobs, each beside the best chain of peers, and the README's table of them."""

from dataclasses import dataclass

from results import Bench, Result, number, require_agreement, table, times


@dataclass
class Job:
    name: str
    data: str
    picture: str

    # A scene of the benchmark program, or a script of peers/ for pvpython, and the peers' script.
    own: str
    peer: str

    def link_from(self, folder: str) -> str:
        return f"[{self.name}]({folder}recipes.md#{self.name.lower().replace(' ', '-')})"


JOBS = [
    Job(
        "A new isovalue on the screen",
        "1024³ floats",
        "gyroid",
        "isovalue_on_screen.py 1024 1",
        "vtk_on_screen.py 1024 1",
    ),
    Job(
        "A volume to a reduced part",
        "1024³ floats",
        "scan_to_stl",
        "part of gyroid 1024",
        "vtk_surfaces.py part gyroid 1024",
    ),
    Job(
        "A label map to surfaces",
        "512³, 1000 labels",
        "electrode_phases",
        "grains 512",
        "vtk_labels.py 512",
    ),
    Job(
        "The vortices of a flow",
        "2 M hexahedra, ten steps",
        "vortices",
        "vortices of hexahedra 128",
        "vtk_meshes.py vortices hexahedra 128",
    ),
    Job(
        "A porous sample to its tortuosity",
        "384³ voxels",
        "tortuosity",
        "pores 384",
        "taufactor_pores.py 384",
    ),
    Job(
        "A raw scan to clean points with normals",
        "4 M points",
        "clean_scan",
        "cleaning sphere 4 M",
        "scan_cleaning.py open3d all 4000000",
    ),
    Job(
        "Particles to a halo table",
        "64 M particles",
        "find_halos",
        "halos of box 64 M",
        "particle_pairs.py halos 64000000",
    ),
]


def measure(bench: Bench, job: Job) -> tuple[Result, Result]:
    own = (
        bench.from_script(job.own, "pvpython", "--dr")
        if ".py " in job.own
        else bench.measure(job.own, ["gpu"])["gpu"]
    )
    peer = bench.from_script(job.peer)
    require_agreement(job.name, [own, peer])
    return own, peer


def tables(bench: Bench) -> dict[str, str]:
    def row_of(job: Job) -> list[str]:
        own, peer = measure(bench, job)
        figures = map(number, (peer.milliseconds, own.counters["first"], own.milliseconds))
        lead = times(peer.milliseconds / own.milliseconds)
        return [job.link_from(""), job.data, peer.label, *figures, lead]

    def headline_of(job: Job) -> list[str]:
        own, peer = measure(bench, job)
        return [
            f'<img src="docs/pictures/{job.picture}.png" height="80" alt="">',
            f"{job.link_from('docs/')}<br>{job.data}",
            f"{number(own.milliseconds)} ms",
            f"**{times(peer.milliseconds / own.milliseconds)}** {peer.label}",
        ]

    def steps_of(job: Job) -> list[str]:
        counters = measure(bench, job)[0].counters
        steps = [
            f"{name.removeprefix('vtkHalvix')} {number(time)}"
            for name, time in counters.items()
            if name.startswith("vtkHalvix")
        ]
        steps += [
            f"{name} {number(counters[name])}"
            for name in ("filter", "geometry", "frame", "redraw")
            if name in counters
        ]
        return [job.name, ", ".join(steps)] if len(steps) > 1 else []

    def profile_of(job: Job) -> list[str]:
        if ".py " in job.own:
            return []
        own = measure(bench, job)[0]
        if "busy" not in own.counters:
            own = bench.measure(job.own, ["trace 1"])["trace 1"]
        counters = own.counters
        kernels = sorted(
            (name for name in counters if name.startswith("kernel ")), key=lambda k: -counters[k]
        )
        largest = [f"{name.removeprefix('kernel ')} {number(counters[name])}" for name in kernels]
        idle = max(0, own.milliseconds - counters["busy"])
        parts = [own.milliseconds, counters["link"], counters["kernels"], idle]
        return [job.name, ", ".join(largest[:3]), *map(number, parts)]

    profile_heads = ["job", "largest kernels", "all", "link", "kernels", "host alone"]
    heads = ["job", "data", "peers", "their time", "Halvix, first run", "later runs", "lead"]
    return {
        "jobs": table(heads, bench.rows(JOBS, row_of), 3),
        "headlines": table(["", "job", "time", "lead"], bench.rows(JOBS, headline_of), 4),
        "job profiles": table(profile_heads, bench.rows(JOBS, profile_of), 2),
        "job steps": table(["job", "its steps"], bench.rows(JOBS, steps_of), 2),
    }
