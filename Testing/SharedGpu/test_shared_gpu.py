# SPDX-License-Identifier: BSD-3-Clause
"""Halvix beside CuPy, in one process and in two. The argument is the library of trials."""

import ctypes
import importlib.util
import os
import re
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

if not importlib.util.find_spec("cupy"):
    print("This Python has no CuPy.")
    sys.exit(77)

import cupy

if not cupy.cuda.is_available():
    print("There is no GPU.")
    sys.exit(1 if os.environ.get("HALVIX_REQUIRE_GPU", "0") != "0" else 77)

AUTO, CUDA = 0, 1
TRIALS = ctypes.CDLL(sys.argv.pop(1))
TRIALS.halvixRunTrials.restype = ctypes.c_char_p

# Takes all but so many MiB, until its input ends.
HOG = """
import sys, cupy
while (free := cupy.cuda.runtime.memGetInfo()[0] - (int(sys.argv[1]) << 20)) > 4 << 20:
    cupy.cuda.runtime.malloc(free // 2)
print("full", flush=True)
sys.stdin.read()
"""


def trials(backend):
    return TRIALS.halvixRunTrials(backend).decode().splitlines()


class SharedGpu(unittest.TestCase):
    def assert_all(self, lines, pattern):
        self.assertGreaterEqual(len(lines), 21)
        self.assertEqual(len(lines), TRIALS.halvixCountTrials())
        others = [line for line in lines if not re.search(pattern, line)]
        self.assertFalse(others, f"These do not match {pattern}")

    def check_with_hog(self, free):
        command = [sys.executable, "-c", HOG, str(free)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hog:
            self.assertEqual(hog.stdout.readline(), b"full\n")
            by_auto, by_cuda = trials(AUTO), trials(CUDA)
        self.assert_all(by_auto, r"^right on (CUDA|CPU.*fell back.*\(warned\))")
        self.assert_all(by_cuda, r"^right on CUDA|^error: .*(memory|MiB)")
        return by_cuda

    # It comes first by its name, so that CUDA has not started in this process.
    def test_a_gpu_that_another_process_has_filled_is_used_once_that_has_gone(self):
        self.assert_all(self.check_with_hog(32), "^error")
        self.assert_all(trials(CUDA), "^right on CUDA")
        self.assert_all(self.check_with_hog(4), "^error")
        self.check_with_hog(80)
        self.assert_all(trials(AUTO), "^right on CUDA")

    def test_cupy_keeps_its_context_memory_and_pool(self):
        def state():
            runtime = cupy.cuda.runtime
            pool = runtime.deviceGetMemPool(0)
            threshold = runtime.memPoolGetAttribute(pool, runtime.cudaMemPoolAttrReleaseThreshold)
            return cupy.cuda.driver.ctxGetCurrent(), pool, threshold

        values = cupy.arange(10**6)
        before = state()
        self.assert_all(trials(CUDA), "^right on CUDA")
        self.assertEqual(state(), before)
        self.assertEqual(int(values.sum()), sum(range(10**6)))

    def test_cupy_works_at_the_same_time(self):
        values, steps = cupy.zeros(10**6, dtype=int), 0
        with ThreadPoolExecutor() as threads:
            running = threads.submit(trials, CUDA)
            while not running.done():
                values += 1
                steps += 1
                self.assertEqual(int(values.sum()), steps * 10**6)
        self.assert_all(running.result(), "^right on CUDA")

    def test_the_child_of_a_fork_goes_on_with_the_cpu(self):
        self.assert_all(trials(CUDA), "^right on CUDA")
        if (child := os.fork()) == 0:
            os._exit(not all(line.startswith("right on CPU") for line in trials(AUTO)))
        self.assertEqual(os.waitpid(child, 0)[1], 0)


unittest.main(verbosity=2)
