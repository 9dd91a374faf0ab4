// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"

namespace halvix
{

/// Refuses on all ranks, unless each subdomain's device has that many bytes more to give. `remedy`
/// ends the message.
void requireRoom(const Subdomains& subdomains, const std::vector<Index>& bytes, const char* remedy);

} // namespace halvix
