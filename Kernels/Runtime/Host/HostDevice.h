#pragma once

#include "halvix/Runtime/Device.h"

#include <memory>

namespace halvix
{

std::unique_ptr<Device> makeHostDevice(Index memoryLimit);
std::unique_ptr<Partition> makeHostPartition(Device& device, int index, RunState& run);

} // namespace halvix
