#pragma once

#include <cstddef>

/// The hardware's ceilings, measured with code that shares nothing with Halvix. Times are seconds.
namespace halvix::floors
{

/// One read of `readBytes` on the device, and then `downloadBytes` into page-locked memory.
double readAndDownload(std::size_t readBytes, std::size_t downloadBytes);

/// Ordinary memory to the device, through a ring of 4 MiB page-locked buffers on eight threads.
double stagedUpload(const void* data, std::size_t bytes);

} // namespace halvix::floors
