// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"

namespace halvix
{

/// Fails on all ranks unless each local subdomain's device can allocate `bytes[local]` more.
/// `remedy` ends the error message for a GPU.
void requireRoom(const Subdomains& subdomains, const std::vector<Index>& bytes, const char* remedy);

} // namespace halvix
