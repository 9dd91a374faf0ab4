// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Labels/NodeKernels.h"
#include "halvix/Labels/QuadKernels.h"
#include "halvix/Primitives/Gather.h"
#include "halvix/Primitives/Selection.h"

/// Instantiates all kernels for the backend whose Launch header was included.
#define HALVIX_LABEL_KERNELS                                                                       \
  HALVIX_LONE_KERNEL(labels::FindFaces<std::uint8_t>)                                              \
  HALVIX_LONE_KERNEL(labels::FindFaces<std::uint16_t>)                                             \
  HALVIX_LONE_KERNEL(labels::FindFaces<std::uint32_t>)                                             \
  HALVIX_LONE_KERNEL(labels::FindFaces<std::uint64_t>)                                             \
  HALVIX_LONE_KERNEL(labels::CountNet)                                                             \
  HALVIX_LONE_KERNEL(labels::CountPlanes)                                                          \
  HALVIX_LONE_KERNEL(labels::ListQuads)                                                            \
  HALVIX_LONE_KERNEL(labels::ConnectNodes)                                                         \
  HALVIX_LONE_KERNEL(labels::SmoothNodes)                                                          \
  HALVIX_LONE_KERNEL(labels::PlaceVertices)                                                        \
  HALVIX_LONE_KERNEL(labels::EmitQuads)                                                            \
  HALVIX_LONE_KERNEL(Gather<labels::Row, Slot>)                                                    \
  HALVIX_LONE_KERNEL(Mark<labels::IsUsedRow>)                                                      \
  HALVIX_MERGE_SORT(labels::Row, labels::ByLabel)
