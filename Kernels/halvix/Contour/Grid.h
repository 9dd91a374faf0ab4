// SPDX-License-Identifier: BSD-3-Clause
#pragma once

// The path that version 0.1 installed.
#include "halvix/Spatial/Grid.h"
