// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/Extraction.h"
#include "halvix/Mesh/TopologyKernels.h"
#include "halvix/Mesh/Welding.h"
#include "halvix/Primitives/Selection.h"

/// Instantiates all kernels for the backend whose Launch header was included.
#define HALVIX_MESH_KERNELS                                                                        \
  HALVIX_LONE_KERNEL(mesh::NumberInRank)                                                           \
  HALVIX_LONE_KERNEL(mesh::CheckFinite)                                                            \
  HALVIX_LONE_KERNEL(mesh::SpreadFaces)                                                            \
  HALVIX_LONE_KERNEL(mesh::CountCorners)                                                           \
  HALVIX_LONE_KERNEL(mesh::ListCorners)                                                            \
  HALVIX_LONE_KERNEL(mesh::ListEdges)                                                              \
  HALVIX_LONE_KERNEL(mesh::OfferBorders)                                                           \
  HALVIX_LONE_KERNEL(mesh::FindFaceNormals)                                                        \
  HALVIX_LONE_KERNEL(mesh::SumFaceNormals)                                                         \
  HALVIX_KERNEL(mesh::GatherTriples)                                                               \
  HALVIX_LONE_KERNEL(Mark<mesh::IsKeptPoint>)                                                      \
  HALVIX_LONE_KERNEL(Mark<mesh::IsKeptCell>)                                                       \
  HALVIX_LONE_KERNEL(mesh::TakePoints)                                                             \
  HALVIX_LONE_KERNEL(mesh::MeasureCells)                                                           \
  HALVIX_LONE_KERNEL(mesh::TakeCells)
