// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Machine.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Cuda/Backend.h"
#include "halvix/Device/Device.h"

namespace halvix
{

std::string version()
{
  return HALVIX_VERSION;
}

Machine describeMachine()
{
  Machine machine;
  machine.build = HALVIX_BUILD;
  machine.cpu = makeHostDevice(0)->name();
  machine.driver = cuda::describeDriver();
  try
  {
    machine.gpus = cuda::describeGpus();
  }
  catch (const DeviceError& error)
  {
    machine.whyNoGpu = error.what();
    machine.gpuIsUnusable = !dynamic_cast<const NoDevice*>(&error);
  }
  return machine;
}

} // namespace halvix
