// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <sstream>
#include <stdexcept>
#include <string>

namespace halvix
{

/// The base of all that Halvix throws. A message names the cause and what to do about it.
class HALVIX_EXPORT Error : public std::runtime_error
{
public:
  using std::runtime_error::runtime_error;
};

/// The data or a setting is wrong, and would be on any backend.
class HALVIX_EXPORT BadInput : public Error
{
public:
  using Error::Error;
};

/// The work does not fit in the host's memory.
class HALVIX_EXPORT OutOfHostMemory : public Error
{
public:
  using Error::Error;
};

/// A GPU failed. The same work may succeed on the CPU.
class HALVIX_EXPORT DeviceError : public Error
{
public:
  using Error::Error;
};

/// The work does not fit in a GPU's memory, or within the memory limit.
class HALVIX_EXPORT OutOfDeviceMemory : public DeviceError
{
public:
  using DeviceError::DeviceError;
};

/// There is a GPU, but this process will never be able to use it.
class HALVIX_EXPORT DeviceUnusable : public DeviceError
{
public:
  using DeviceError::DeviceError;
};

/// There is no GPU, no driver, or no CUDA backend in this build.
class HALVIX_EXPORT NoDevice : public DeviceError
{
public:
  using DeviceError::DeviceError;
};

/// The progress callback asked to stop.
class HALVIX_EXPORT Aborted : public Error
{
public:
  Aborted()
    : Error("The run was aborted.")
  {
  }
};

/// A bug in Halvix. It never triggers a fallback to the CPU, which would hide it.
class HALVIX_EXPORT InternalError : public Error
{
public:
  using Error::Error;
};

/// Joins the parts of a message.
template <class... Parts>
std::string text(const Parts&... parts)
{
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  (stream << ... << parts);
  return stream.str();
}

inline std::string mebibytes(Index bytes)
{
  return text(divideUp(bytes, MiB), " MiB");
}

} // namespace halvix
