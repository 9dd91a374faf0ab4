// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <cstddef>

/// The hardware's ceilings, measured with code that shares nothing with Halvix. Times are seconds.
namespace halvix::floors
{

/// Into page-locked memory.
double download(std::size_t bytes);

/// Ordinary memory to the device, through a ring of 4 MiB page-locked buffers on eight threads.
double stagedUpload(const void* data, std::size_t bytes);

/// One copy of `bytes` on the device, by the quicker of the driver and a plain kernel.
double deviceCopy(std::size_t bytes);

/// One Jacobi sweep on `size` squared samples, by a plain kernel that reads five coefficients and a
/// source for each.
template <class Real>
double plainSweep(int size);

} // namespace halvix::floors
