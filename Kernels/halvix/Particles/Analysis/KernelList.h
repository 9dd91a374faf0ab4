// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Analysis/ClusterKernels.h"
#include "halvix/Particles/Analysis/ListKernels.h"
#include "halvix/Particles/Analysis/NeighborKernels.h"
#include "halvix/Particles/Analysis/SortedKernels.h"
#include "halvix/Particles/Analysis/TableKernels.h"
#include "halvix/Primitives/Selection.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define HALVIX_ANALYSIS_KERNELS_IN(Real)                                                           \
  HALVIX_LONE_KERNEL(particles::ListPositions<Real>)                                               \
  HALVIX_LONE_KERNEL(particles::SumNeighbors<Real>)                                                \
  HALVIX_LONE_KERNEL(particles::MarkRunEnds<Real>)                                                 \
  HALVIX_LONE_KERNEL(particles::LinkRuns<Real>)                                                    \
  HALVIX_LONE_KERNEL(particles::FinishKeys<Real>)                                                  \
  HALVIX_LONE_KERNEL(particles::FindCuts<Real>)                                                    \
  HALVIX_LONE_KERNEL(particles::FinishMoments<Real>)                                               \
  HALVIX_LONE_KERNEL(Mark<particles::HasRow<Real>>)                                                \
  HALVIX_LONE_KERNEL(Gather<particles::ClusterKey<Real>, Slot>)                                    \
  HALVIX_LONE_KERNEL(particles::MeasureLabels<Real>)                                               \
  HALVIX_LONE_KERNEL(particles::WriteClusterRows<Real>)                                            \
  HALVIX_LONE_KERNEL(particles::NameLabels<Real>)                                                  \
  HALVIX_LONE_KERNEL(particles::ListSlots<Real>)                                                   \
  HALVIX_LONE_KERNEL(particles::ListPairs<Real>)                                                   \
  HALVIX_LONE_KERNEL(FillHistograms<particles::CountDigits<Real>>)                                 \
  HALVIX_LONE_KERNEL(particles::SumByLabel<particles::CountMembers<Real>>)                         \
  HALVIX_LONE_KERNEL(particles::SumByLabel<particles::CountSpreads<Real>>)                         \
  HALVIX_LONE_KERNEL(particles::SumByLabel<particles::CountMoments<Real>>)                         \
  HALVIX_MERGE_SORT(particles::ClusterKey<Real>, particles::ByFallingSize)                         \
  HALVIX_REDUCTION(particles::FindDisplacement<Real>)
// NOLINTEND(bugprone-macro-parentheses)

/// Instantiates all kernels for the backend whose Launch and MergeSort headers were included.
#define HALVIX_ANALYSIS_KERNELS                                                                    \
  HALVIX_ANALYSIS_KERNELS_IN(float)                                                                \
  HALVIX_ANALYSIS_KERNELS_IN(double)                                                               \
  HALVIX_LONE_KERNEL(particles::SpreadToPoints<std::uint32_t>)                                     \
  HALVIX_LONE_KERNEL(particles::SpreadToPoints<std::uint64_t>)                                     \
  HALVIX_LONE_KERNEL(particles::NameSites)
