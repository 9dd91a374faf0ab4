// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Selection.h"
#include "halvix/Primitives/Sequence.h"

/// Instantiates the scans and kernels that all algorithms share.
#define HALVIX_PRIMITIVE_KERNELS                                                                   \
  HALVIX_EXCLUSIVE_SUM(std::int32_t)                                                               \
  HALVIX_EXCLUSIVE_SUM(std::uint32_t)                                                              \
  HALVIX_LONE_KERNEL(Sequence)                                                                     \
  HALVIX_EXCLUSIVE_SUM(Index)                                                                      \
  HALVIX_LONE_KERNEL(ListMarked)
