// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Spatial/Distances.h"
#include "halvix/Spatial/GhostSiteKernels.h"
#include "halvix/Spatial/NeighborGraph.h"
#include "halvix/Spatial/SitePoints.h"
#include "halvix/Spatial/SiteTreeKernels.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define HALVIX_NEIGHBOR_KERNELS_IN(Real)                                                           \
  HALVIX_LONE_KERNEL(spatial::TakeSamples<Real>)                                                   \
  HALVIX_LONE_KERNEL(spatial::LabelOwners<Real>)                                                   \
  HALVIX_LONE_KERNEL(spatial::MaskFlagged<Real>)                                                   \
  HALVIX_LONE_KERNEL(spatial::PlaceFlagged<Real>)                                                  \
  HALVIX_LONE_KERNEL(spatial::TagPoints<Real>)                                                     \
  HALVIX_MERGE_SORT(spatial::Site<Real>, spatial::InZOrder)                                        \
  HALVIX_LONE_KERNEL(spatial::MarkUniquePoints<Real>)                                              \
  HALVIX_LONE_KERNEL(spatial::MergeDuplicates<Real>)                                               \
  HALVIX_LONE_KERNEL(spatial::JoinLeaves<Real>)                                                    \
  HALVIX_LONE_KERNEL(spatial::FindRows<Real, spatial::KeepNearest>)                                \
  HALVIX_LONE_KERNEL(spatial::FindDistances<Real>)                                                 \
  HALVIX_LONE_KERNEL(spatial::ListQueries<Real>)                                                   \
  HALVIX_LONE_KERNEL(spatial::MarkAnswers<Real>)                                                   \
  HALVIX_LONE_KERNEL(spatial::AdoptGhosts<Real>)                                                   \
  HALVIX_LONE_KERNEL(spatial::ListAnswers<Real>)
// NOLINTEND(bugprone-macro-parentheses)

/// Instantiates all kernels for the backend whose Launch and MergeSort headers were included.
#define HALVIX_NEIGHBOR_KERNELS                                                                    \
  HALVIX_NEIGHBOR_KERNELS_IN(float)                                                                \
  HALVIX_NEIGHBOR_KERNELS_IN(double)                                                               \
  HALVIX_LONE_KERNEL(Mark<spatial::StartsLeaf>)                                                    \
  HALVIX_LONE_KERNEL(Mark<spatial::IsBorderSite>)                                                  \
  HALVIX_LONE_KERNEL(spatial::PairWithSite)                                                        \
  HALVIX_LONE_KERNEL(Mark<spatial::StartsSite>)                                                    \
  HALVIX_LONE_KERNEL(spatial::CountAnswers)                                                        \
  HALVIX_LONE_KERNEL(spatial::MarkUsedGhosts)
