#pragma once

#include "halvix/Runtime/Communicator.h"
#include "halvix/Runtime/Execution.h"

#include <string>
#include <vector>

/// Which ranks draw on the same GPUs. It makes no CUDA call, since a rank may never need one.
namespace halvix
{

/// The cards that a process may use, as text for the other ranks. Schedulers hide the rest by
/// CUDA_VISIBLE_DEVICES, or by denying or leaving out their files in `deviceFolder`.
std::string viewOfGpus(const std::vector<int>& devices, const std::string& deviceFolder = "/dev");

/// Whether two views may have a card in common.
bool viewsOverlap(const std::string& first, const std::string& second);

/// Sets `nodeRank` and `nodeRanks` by the ranks with the same view, and `otherSharers` by those
/// whose views overlap it. All ranks call this.
HALVIX_EXPORT void placeAmongSharers(Execution& execution, Communicator& ranks);

} // namespace halvix
