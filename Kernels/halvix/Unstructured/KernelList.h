// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Unstructured/SumKernels.h"

/// Instantiates all kernels for the backend whose Launch header was included.
#define HALVIX_UNSTRUCTURED_KERNELS                                                                \
  HALVIX_LONE_KERNEL(unstructured::CheckCells)                                                     \
  HALVIX_LONE_KERNEL(unstructured::LinkCells)                                                      \
  HALVIX_LONE_KERNEL(unstructured::SortLinks)                                                      \
  HALVIX_LONE_KERNEL(unstructured::FindBoundary)                                                   \
  HALVIX_LONE_KERNEL(unstructured::SumAtPoints<unstructured::CellValue>)                           \
  HALVIX_LONE_KERNEL(unstructured::SumAtPoints<unstructured::CellGradient>)                        \
  HALVIX_LONE_KERNEL(unstructured::DifferentiateCells)
