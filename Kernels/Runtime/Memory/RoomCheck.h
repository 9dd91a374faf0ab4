#pragma once

#include "halvix/Runtime/Exchange/Pieces.h"

namespace halvix
{

/// Refuses on all ranks, unless each piece's device has that many bytes more to give. `remedy` ends
/// the message.
void requireRoom(const Pieces& pieces, const std::vector<Index>& bytes, const char* remedy);

} // namespace halvix
