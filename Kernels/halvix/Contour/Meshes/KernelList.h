// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Meshes/CellKernels.h"
#include "halvix/Contour/Meshes/VertexKernels.h"
#include "halvix/Primitives/Gather.h"
#include "halvix/Primitives/Selection.h"

/// Instantiates all kernels for the backend whose Launch header was included.
#define HALVIX_MESH_CONTOUR_KERNELS                                                                \
  HALVIX_MESH_CONTOUR_KERNELS_FOR(float)                                                           \
  HALVIX_MESH_CONTOUR_KERNELS_FOR(double)                                                          \
  HALVIX_MESH_CONTOUR_KERNELS_FOR(std::int64_t)                                                    \
  HALVIX_MESH_CONTOUR_KERNELS_FOR(std::uint64_t)                                                   \
  HALVIX_LONE_KERNEL(Mark<mesh_contour::IsCrossed>)                                                \
  HALVIX_LONE_KERNEL(mesh_contour::FindLoops)                                                      \
  HALVIX_LONE_KERNEL(mesh_contour::ListPrimitives)                                                 \
  HALVIX_LONE_KERNEL(Gather<Slot, Slot>)                                                           \
  HALVIX_LONE_KERNEL(Mark<mesh_contour::StartsVertex>)                                             \
  HALVIX_LONE_KERNEL(mesh_contour::NumberVertices)                                                 \
  HALVIX_LONE_KERNEL(mesh_contour::ScaleNormals)                                                   \
  HALVIX_LONE_KERNEL(mesh_contour::ShiftIndices)

#define HALVIX_MESH_CONTOUR_KERNELS_FOR(T)                                                         \
  HALVIX_LONE_KERNEL(mesh_contour::FindSides<T>)                                                   \
  HALVIX_LONE_KERNEL(mesh_contour::PlaceOnEdges<T>)
