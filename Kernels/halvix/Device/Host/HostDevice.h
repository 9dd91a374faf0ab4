// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Device.h"

#include <memory>

namespace halvix
{

std::unique_ptr<Device> makeHostDevice(Index memoryLimit);
std::unique_ptr<Partition> makeHostPartition(Device& device, int index, RunState& run);

} // namespace halvix
