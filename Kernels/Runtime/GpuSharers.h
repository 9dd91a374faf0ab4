#pragma once

#include "halvix/Runtime/Communicator.h"
#include "halvix/Runtime/Execution.h"

#include <string>

/// Which ranks draw on the same GPUs. It makes no CUDA call, since a rank may never need one.
namespace halvix
{

/// The same for processes that see the same cards. Schedulers hide the others by
/// CUDA_VISIBLE_DEVICES, or by denying or leaving out their files in `deviceFolder`.
std::string viewOfGpus(const std::string& deviceFolder = "/dev");

/// Sets `nodeRank` and `nodeRanks` by the ranks that see the same cards and name the same
/// `devices`. All ranks call this.
HALVIX_EXPORT void placeAmongSharers(Execution& execution, Communicator& ranks);

} // namespace halvix
