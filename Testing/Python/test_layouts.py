# SPDX-License-Identifier: BSD-3-Clause
"""The same values give the same bits, however they lie in memory."""

from types import SimpleNamespace

import halvix
import numpy as np
import pytest
from numpy.testing import assert_array_equal


def unaligned(values):
    return np.frombuffer(b"." + values.tobytes(), values.dtype, offset=1).reshape(values.shape)


def in_records(values):
    records = np.zeros(values.shape, [("tag", "u1"), ("value", values.dtype)])
    records["value"] = values
    return records["value"]


STRIDED = {
    "Fortran": lambda xp, a: xp.asfortranarray(a),
    "reversed": lambda xp, a: xp.flip(xp.flip(a).copy()),
    "a component": lambda xp, a: xp.stack([a + 1, a], axis=-1)[..., 1],
    "every other row": lambda xp, a: xp.repeat(a, 2, axis=0)[::2],
    "a window": lambda xp, a: xp.pad(a, 1)[(slice(1, -1),) * a.ndim],
}
OF_NUMPY = {
    "big-endian": lambda a: a.astype(a.dtype.newbyteorder(">")),
    "unaligned and read-only": unaligned,
    "in records": in_records,
    "masked nowhere": np.ma.array,
}


def results_of(volume, points):
    grid = halvix.particles_to_grid(points, 8, arrays={"place": points})
    return [
        *halvix.contour(volume, 0.3),
        halvix.relax(volume, fixed="border"),
        halvix.smooth_points(points, iterations=2),
        *halvix.nearest_neighbors(points, 3),
        grid.density,
        grid.averages["place"],
    ]


@pytest.mark.parametrize("layout", [*STRIDED, *OF_NUMPY])
def test_any_layout_of_numpy(volume, scan, layout, backend, monkeypatch):
    monkeypatch.setenv("HALVIX_BACKEND", backend)
    lay_out = OF_NUMPY.get(layout) or (lambda a: STRIDED[layout](np, a))
    found = results_of(lay_out(volume), lay_out(scan))
    for one, expected in zip(found, results_of(volume, scan), strict=True):
        assert_array_equal(one, expected, strict=True)
        assert one.flags.c_contiguous and one.flags.writeable


@pytest.mark.parametrize("layout", STRIDED)
def test_any_layout_of_cupy(cupy, volume, scan, layout):
    given = [cupy.asarray(array) for array in (volume, scan)]
    found = results_of(*(STRIDED[layout](cupy, array) for array in given))
    for one, expected in zip(found, results_of(*given), strict=True):
        assert_array_equal(one.get(), expected.get(), strict=True)


@pytest.mark.parametrize("dtype", [*"?bBhHiIlLefd"])
def test_any_type_of_numbers(kind, volume, dtype):
    values = np.rint(20 * volume.clip(0)).astype(dtype)
    found = halvix.contour(kind.make(values), 0.5, normals=False, backend=kind.backend)
    expected = halvix.contour(values.astype(float), 0.5, normals=False, backend=kind.backend)
    assert len(expected.faces) > 0
    assert_array_equal(kind.read(found.faces), expected.faces)
    np.testing.assert_allclose(kind.read(found.vertices), expected.vertices, atol=1e-5)


def test_every_half_float_keeps_its_value(kind):
    halves = np.arange(2**16, dtype="u2").view("f2").reshape(-1, 2)
    widened = halvix.smooth_points(kind.make(halves), iterations=0)
    assert_array_equal(kind.read(widened), halves.astype("f4"), strict=True)


def test_bfloat16_and_expanded_tensors(torch, scan):
    points = torch.tensor(scan, device="cuda").bfloat16()
    assert torch.equal(halvix.smooth_points(points, iterations=0), points.float())
    ramp = torch.arange(5.0, device="cuda").expand(3, 4, 5)
    assert halvix.contour(ramp, 1.5).vertices[:, 2].unique().tolist() == [1.5]


def test_masked_elements_are_no_data(volume, backend):
    whole = np.rint(100 * volume).astype("i2")
    masked = np.ma.masked_equal(np.where(volume > 1, -32768, whole), -32768)
    with_nan = np.where(volume > 1, np.nan, whole).astype("f4")

    class Variable:
        """As netCDF4 has them."""

        def __array__(self, *_arguments, **_options):
            return masked

    for function in (halvix.relax, lambda a, **options: halvix.contour(a, 90, **options).vertices):
        expected = function(with_nan, backend=backend)
        for given in (masked, list(masked), Variable(), SimpleNamespace(magnitude=masked)):
            assert_array_equal(function(given, backend=backend), expected)


def test_results_outlive_later_calls_and_the_pools(volume, backend):
    first = halvix.contour(volume, 0.3, backend=backend).vertices
    expected = first.copy()
    halvix.release_memory()
    for level in (0.1, 0.3001):
        halvix.contour(volume, level, backend=backend)
    assert_array_equal(first, expected)


def test_a_library_that_narrows_a_result_is_named(volume):
    class Narrowing:
        """As JAX is by default."""

        __dlpack__, __dlpack_device__ = volume.__dlpack__, volume.__dlpack_device__

        def __array_namespace__(self):
            return SimpleNamespace(__name__="narrowing", from_dlpack=lambda a: a.astype("f4"))

    halvix.contour(Narrowing(), 0.3)
    with pytest.warns(halvix.HalvixWarning, match="needs double precision"):
        halvix.contour(Narrowing(), 0.3, origin=5e6, spacing=0.01)
