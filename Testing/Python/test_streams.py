# SPDX-License-Identifier: BSD-3-Clause
"""Arrays on a GPU are read where they lie, and in the order of the caller's stream."""

import gc

import halvix
import numpy as np
import pytest

SPIN = r"""extern "C" __global__ void spin(long long cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) {}
}"""
HALF_A_SECOND = 10**9


def ramp(xp):
    return xp.broadcast_to(xp.arange(64, dtype="f4"), (64, 64, 64)).copy()


@pytest.mark.parametrize("order", ["C", "F"])
def test_a_call_waits_for_cupys_stream(cupy, order):
    spin, volume = cupy.RawKernel(SPIN, "spin"), cupy.asarray(ramp(np), order=order)
    halvix.contour(volume + 0, 1.5)
    with cupy.cuda.Stream(non_blocking=True):
        spin((1,), (1,), (np.int64(HALF_A_SECOND),))
        volume += 10
        surface = halvix.contour(volume, 20.5)
    # The result is freed in the stream, which it keeps alive.
    gc.collect()
    assert cupy.unique(surface.vertices[:, 2]).tolist() == [10.5]


def test_a_call_waits_for_torchs_stream(torch):
    volume = torch.tensor(ramp(np), device="cuda")
    halvix.contour(volume + 0, 1.5)
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(HALF_A_SECOND)
        volume += 10
        assert halvix.contour(volume, 20.5).vertices[:, 2].unique().tolist() == [10.5]


def test_a_dropped_result_is_not_reused_while_its_stream_reads_it(cupy):
    spin, volume = cupy.RawKernel(SPIN, "spin"), ramp(cupy)
    other, stream = (cupy.cuda.Stream(non_blocking=True) for _ in range(2))
    with stream:
        vertices = halvix.contour(volume, 1.5).vertices
        copy = vertices.copy()
        spin((1,), (1,), (np.int64(HALF_A_SECOND),))
        copy[...] = vertices
        del vertices
    with other:
        halvix.contour(volume, 40.5)
    stream.synchronize()
    assert cupy.unique(copy[:, 2]).tolist() == [1.5]


def test_a_volume_on_the_gpu_is_not_copied(cupy):
    volume = cupy.broadcast_to(cupy.arange(400, dtype="f4"), (400,) * 3).copy()
    assert len(halvix.contour(volume, 1.5).faces) == 2 * 399**2
    assert halvix.last_report().peak_device_bytes < volume.nbytes / 4


def test_the_cpu_backend_also_gives_results_on_the_gpu(cupy):
    surface = halvix.contour(ramp(cupy), 1.5, backend="cpu", mask=np.ones((64,) * 3, bool))
    assert halvix.last_report().backend == "cpu"
    assert cupy.unique(surface.vertices[:, 2]).tolist() == [1.5]


def test_an_array_of_an_unknown_library_gets_results_with_dlpack(cupy):
    class Unknown:
        array = ramp(cupy)
        __dlpack__, __dlpack_device__ = array.__dlpack__, array.__dlpack_device__

    vertices = cupy.from_dlpack(halvix.contour(Unknown(), 1.5).vertices)
    assert cupy.unique(vertices[:, 2]).tolist() == [1.5]


def test_a_memory_limit_that_is_too_low_is_a_memory_error(cupy):
    with pytest.raises(halvix.OutOfDeviceMemoryError, match="memory_limit"):
        halvix.relax(cupy.zeros((200,) * 3), backend="cuda", memory_limit=1)
