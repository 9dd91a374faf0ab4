#include "halvix/Runtime/TestSwitches.h"

#include "halvix/Runtime/Errors.h"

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

void TestSwitches::readEnvironment()
{
  stress_ = numberInVariable("HALVIX_TEST_STRESS") != 0;
  deviceOperations_.blowAt(numberInVariable("HALVIX_TEST_FAIL_AT"));
}

int TestSwitches::nextDelayMicroseconds()
{
  // Mostly none and sometimes long: even delays would keep the streams in their usual order.
  const std::uint64_t draw = std::mt19937_64(delays_++)();
  return draw % 4 == 0 ? static_cast<int>(draw / 4 % 400) : 0;
}

void TestSwitches::countDeviceOperation()
{
  if (deviceOperations_.blows())
  {
    throw DeviceError("A GPU operation failed because HALVIX_TEST_FAIL_AT is set. Unset it.");
  }
}

} // namespace halvix
