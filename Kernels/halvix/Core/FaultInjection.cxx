// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Core/FaultInjection.h"

#include "halvix/Core/Errors.h"

#include <cstdlib>
#include <random>

namespace halvix
{
namespace
{

Index numberInVariable(const char* variable)
{
  const char* value = std::getenv(variable);
  return value ? std::strtoll(value, nullptr, 10) : 0;
}

} // namespace

FaultInjection faults;

void FaultInjection::countHostOperation()
{
  if (hostOperations.fails())
  {
    throw OutOfHostMemory("A test has made this operation on the host fail.");
  }
}

void FaultInjection::OfRun::readEnvironment()
{
  stress_ = numberInVariable("HALVIX_TEST_STRESS") != 0;
  deviceOperations_.failAt(numberInVariable("HALVIX_TEST_FAIL_AT"));
}

int FaultInjection::OfRun::nextDelayMicroseconds()
{
  // Most delays are zero and a few are long. Uniform ones would keep the streams' usual order.
  const std::uint64_t draw = std::mt19937_64(delays_++)();
  return draw % 4 == 0 ? static_cast<int>(draw / 4 % 400) : 0;
}

void FaultInjection::OfRun::countDeviceOperation()
{
  if (deviceOperations_.fails())
  {
    throw DeviceError("A GPU operation failed because HALVIX_TEST_FAIL_AT is set. Unset it.");
  }
}

} // namespace halvix
