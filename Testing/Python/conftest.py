# SPDX-License-Identifier: BSD-3-Clause
"""The libraries whose arrays the functions take. One that is not there skips its tests."""

import importlib
import os
from dataclasses import dataclass

import halvix
import numpy as np
import pytest

REQUIRES_GPU = os.environ.get("HALVIX_REQUIRE_GPU", "0") != "0"
DLPACK_CUDA = 2

# JAX would otherwise take most of the GPU, and make doubles floats.
os.environ.update(XLA_PYTHON_CLIENT_PREALLOCATE="false", JAX_ENABLE_X64="1")


def need_gpu():
    try:
        halvix.contour(np.eye(2), 0.5, backend="cuda")
    except halvix.NoDeviceError as error:
        (pytest.fail if REQUIRES_GPU else pytest.skip)(str(error))


def need_gpu_library(name):
    need_gpu()
    return importlib.import_module(name) if REQUIRES_GPU else pytest.importorskip(name)


@dataclass
class Kind:
    """Arrays of one library in one place, and the backend that runs on them."""

    make: object
    back: object
    backend: str

    def read(self, result):
        """The values of a result, which must be of this kind."""
        model = self.make(np.zeros(1))
        assert type(result) is type(model)
        # A GPU's results may be in page-locked host memory, for which DLPack has another number.
        assert (result.__dlpack_device__()[0] == DLPACK_CUDA) == (
            model.__dlpack_device__()[0] == DLPACK_CUDA
        )
        return self.back(result)


def kind_named(name):
    library, _, place = name.partition("-")
    if library == "numpy":
        if place == "cuda":
            need_gpu()
        return Kind(np.array, np.asarray, place)
    module = need_gpu_library(library) if place == "cuda" else pytest.importorskip(library)
    if library == "torch":
        return Kind(
            lambda a: module.tensor(np.array(a), device=place), lambda a: a.cpu().numpy(), place
        )
    if library == "cupy":
        return Kind(module.asarray, module.asnumpy, place)
    if library == "jax":
        return Kind(module.numpy.asarray, np.asarray, place)

    def make(values):
        if values.dtype == "f2":
            pytest.skip("The standard for arrays has no half floats.")
        return module.asarray(values)

    return Kind(make, np.from_dlpack, place)


@pytest.fixture(
    params=[
        "numpy-cpu",
        "array_api_strict-cpu",
        "torch-cpu",
        "numpy-cuda",
        "cupy-cuda",
        "torch-cuda",
        "jax-cuda",
    ]
)
def kind(request):
    return kind_named(request.param)


@pytest.fixture(params=["cpu", "cuda"])
def backend(request):
    return kind_named(f"numpy-{request.param}").backend


@pytest.fixture
def cupy():
    return need_gpu_library("cupy")


@pytest.fixture
def torch():
    return need_gpu_library("torch")


@pytest.fixture
def random():
    return np.random.default_rng(7)


@pytest.fixture
def volume():
    """A smooth field with no symmetry, and with another size on each axis."""
    i, j, k = np.ogrid[:19, :23, :29]
    return (np.sin(0.3 * i + 0.1) + np.cos(0.21 * j) * np.sin(0.17 * k + 1)).astype("f4")


@pytest.fixture
def scan(random):
    directions = random.normal(size=(3000, 3))
    return (
        directions / np.linalg.norm(directions, axis=1)[:, None] * random.normal(1, 0.01, (3000, 1))
    )
