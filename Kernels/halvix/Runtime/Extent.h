// SPDX-License-Identifier: BSD-3-Clause
#pragma once

// The path that Halvix 0.1 installed this header under.
#include "halvix/Core/Extent.h"
