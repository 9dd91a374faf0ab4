# SPDX-License-Identifier: BSD-3-Clause
"""What all functions share: messages, threads, Ctrl-C, progress, the cache, and the help."""

import ast
import doctest
import inspect
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import halvix
import numpy as np
import pytest
from halvix import contour, nearest_neighbors, particles_to_grid, relax, smooth_points
from numpy.testing import assert_array_equal

FUNCTIONS = [contour, nearest_neighbors, particles_to_grid, relax, smooth_points]
IMAGE, POINTS = np.arange(20.0).reshape(4, 5), np.eye(3)


def endless_call(**options):
    field = np.random.default_rng(0).random((300, 300))
    return relax(field, method="jacobi", tolerance=0, max_iterations=10**9, **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: contour(np.ones(5)), r"volume has the shape \(5,\)"),
        (lambda: contour(np.ones((2, 2, 2, 2, 2))), "volume has 5 axes"),
        (lambda: contour(IMAGE + 1j), "reads as values of the type complex128"),
        (lambda: contour("head.nii"), "volume is of the type str"),
        (lambda: contour(None), "volume is of the type NoneType"),
        (lambda: contour(IMAGE, np.nan), "level holds nan"),
        (lambda: contour(IMAGE, "1"), "level is '1'"),
        (lambda: contour(IMAGE, spacing=(1, 2, 3)), "Give one number, or 2"),
        (lambda: contour(IMAGE, spacing=(1, 0)), r"spacing is \(1, 0\)"),
        (lambda: smooth_points(POINTS, mu=np.nan), "mu is nan"),
        (lambda: particles_to_grid(POINTS, arrays={"T": None}), "of the type NoneType"),
        (lambda: contour(IMAGE, mask=IMAGE.T), r"mask has the shape \(5, 4\), and needs \(4, 5\)"),
        (lambda: contour(IMAGE, array="T"), "array is only for VTK's datasets"),
        (lambda: contour(IMAGE, backend="gpu"), 'Use one of "auto", "cuda", "cpu"'),
        (lambda: contour(IMAGE, memory_limit=-1), "memory_limit is -1 MiB"),
        (lambda: smooth_points(np.ones((3, 9))), "Transpose it"),
        (lambda: smooth_points(POINTS, ellipse_ratio=2), "ellipse_ratio is 2"),
        (lambda: smooth_points(POINTS, neighbors=0), "neighbors is 0"),
        (lambda: nearest_neighbors(POINTS, 129), "k is 129. Give 1 to 128"),
        (lambda: nearest_neighbors(POINTS * 1e200, 1), "distances overflow"),
        (lambda: relax(np.ones((2, 2, 2, 3))), "channel_axis"),
        (lambda: relax(IMAGE, max_iterations=-1), "max_iterations is -1"),
        (lambda: relax(IMAGE, conductivity=-1.0 * (IMAGE == 7)), r"is -1 at sample \[1, 2\]"),
        (lambda: particles_to_grid(POINTS, periodic=True), "the period. Set box"),
        (lambda: particles_to_grid(POINTS, 0), "shape is 0"),
        (lambda: particles_to_grid(POINTS, arrays={"T": [1, 2]}), r'arrays\["T"\] has the shape'),
    ],
)
def test_bad_input_is_named_in_the_terms_of_the_call(call, message):
    with pytest.raises(halvix.BadInputError, match=message) as raised:
        call()
    assert isinstance(raised.value, ValueError)


def test_wrong_arguments_are_type_errors():
    with pytest.raises(TypeError, match=r"contour\(\) has no argument 'step_size'"):
        contour(IMAGE, 1, step_size=2)
    with pytest.raises(TypeError, match=r"iterations is 2\.5\. Give a whole number"):
        smooth_points(POINTS, iterations=2.5)


def test_a_grid_beyond_all_memory_is_refused():
    with pytest.raises(MemoryError):
        particles_to_grid(POINTS, 20000, backend="cpu")


def test_a_warning_points_at_the_caller_and_its_advice_works():
    wave = np.cos(np.linspace(0, 2 * np.pi, 9))[:, None] + np.arange(6)
    wave[3, 3] = np.nan
    with pytest.warns(halvix.HalvixWarning, match="repeated_last_plane to 1 for axis 0") as caught:
        relax(wave, periodic=(True, False))
    assert caught[0].filename == __file__
    relax(wave, periodic=(True, False), repeated_last_plane=(1, 0))


def test_ctrl_c_ends_a_call_that_has_released_the_gil(backend):
    # A shell starts its background jobs with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread could not run if the call held the GIL.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        endless_call(backend=backend)
    assert time.monotonic() - start < 10
    assert np.isfinite(relax(IMAGE, backend=backend)).all()


def test_an_exception_in_the_progress_function_ends_the_call(backend):
    fractions = []

    def watch(fraction):
        fractions.append(fraction)
        if len(fractions) == 5:
            raise LookupError("enough")

    with pytest.raises(LookupError, match="enough"):
        endless_call(backend=backend, progress=watch)
    assert len(fractions) == 5 and fractions == sorted(fractions)


def test_a_progress_bar_reaches_its_end(scan, capsys):
    smooth_points(scan, progress=True)
    assert re.search(r"smooth_points: 100%", capsys.readouterr().err)


def test_threads_get_their_own_results(volume, backend):
    def vertices_at(level):
        return contour(volume, level, backend=backend).vertices

    levels = np.linspace(-1, 1, 24)
    with ThreadPoolExecutor(6) as threads:
        np.testing.assert_equal(list(threads.map(vertices_at, levels)), [*map(vertices_at, levels)])


@pytest.mark.parametrize(
    "call", ["relax(a, method='jacobi', tolerance=0, max_iterations=10**9)", "contour(a.T)"]
)
def test_a_process_ends_well_while_a_daemon_thread_is_calling(call, backend):
    script = f"""
import threading, time, halvix, numpy
a = numpy.random.random((99, 99))
def work():
    while True:
        halvix.{call[:-1]}, backend='{backend}')
threading.Thread(target=work, daemon=True).start()
time.sleep(1.5)
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_a_cache_repeats_the_warnings_of_its_input_and_keeps_converted_arrays(volume):
    cache, marked = halvix.Cache(), np.where(volume > 1.5, -9999, volume).astype(">f4")
    for is_reused in (False, True):
        with pytest.warns(halvix.HalvixWarning) as caught:
            relax(marked, cache=cache, backend="cpu")
        assert re.search(
            "-9999 lies far.*known values were replaced",
            " ".join(str(one.message) for one in caught),
        )
        assert halvix.last_report().reused_input == is_reused


def test_a_marker_among_the_masses_is_named(scan):
    with pytest.warns(halvix.HalvixWarning, match="-9999 of mass lies far"):
        particles_to_grid(scan, 30, radius=0.5, mass=np.where(scan[:, 0] > 0.9, -9999, 1))


def triangles_at(level):
    return len(contour(np.indices((40, 40, 40))[0], level, backend="cpu").faces)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_workers_can_call_after_their_parent():
    assert triangles_at(1.5) == 2 * 39**2
    with multiprocessing.get_context("fork").Pool(2) as workers:
        assert workers.map_async(triangles_at, [2.5, 99]).get(60) == [2 * 39**2, 0]


def test_only_a_cache_keeps_the_input(kind, volume):
    def vertices_of(array, **options):
        return kind.read(contour(array, 0.3, backend=kind.backend, **options).vertices)

    cache, first, second = halvix.Cache(), kind.make(volume), kind.make(volume + 0.2)
    for array, options, is_reused in (
        (first, {}, False),
        (first, {}, True),
        (first, {"spacing": 2}, False),
        (second, {"spacing": 2}, False),
        (second, {"spacing": 2}, True),
    ):
        expected = vertices_of(array, **options)
        assert not halvix.last_report().reused_input
        assert_array_equal(vertices_of(array, cache=cache, **options), expected)
        assert halvix.last_report().reused_input == is_reused


def test_an_array_that_changed_in_place_is_read_again(volume, backend):
    cache = halvix.Cache()
    for options in ({}, {"cache": cache}):
        before = contour(volume, 0.3, backend=backend, **options).vertices
        volume += 0.25
        cache.clear()
        assert len(contour(volume, 0.3, backend=backend, **options).vertices) != len(before)


@pytest.mark.parametrize("public", [*FUNCTIONS, halvix.Cache, halvix.last_report])
def test_the_example_in_the_help_runs(public):
    (example,) = [test for test in doctest.DocTestFinder().find(public, globs={}) if test.examples]
    assert doctest.DocTestRunner().run(example).failed == 0


@pytest.mark.parametrize("function", FUNCTIONS)
def test_the_stubs_and_the_help_have_every_argument(function):
    stubs = ast.parse(Path(halvix.__file__).with_suffix(".pyi").read_text()).body
    classes = {node.name: node for node in stubs if isinstance(node, ast.ClassDef)}

    def keys_of(name):
        node = classes.get(name)
        return {item.target.id for item in node.body} | keys_of(node.bases[0].id) if node else set()

    stubbed = set()
    for node in stubs:
        if isinstance(node, ast.FunctionDef) and node.name == function.__name__:
            stubbed |= {argument.arg for argument in node.args.args + node.args.kwonlyargs}
            stubbed |= keys_of(node.args.kwarg.annotation.slice.id)
    arguments = {*inspect.signature(function).parameters} - {"execution"}
    assert stubbed == arguments
    described = re.findall(r"^([\w, ]+) : ", inspect.getdoc(function), re.M)
    assert {name for names in described for name in names.split(", ")} == arguments
