#pragma once

#include "halvix/Runtime/Device.h"

#include <memory>

namespace halvix
{

std::unique_ptr<Device> makeHostDevice(Index memoryLimit);

} // namespace halvix
