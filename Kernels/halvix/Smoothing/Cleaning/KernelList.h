// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Smoothing/Cleaning/DenoisingKernels.h"
#include "halvix/Smoothing/Cleaning/OrientationKernels.h"
#include "halvix/Smoothing/Cleaning/OutlierKernels.h"
#include "halvix/Smoothing/Cleaning/SpanningKernels.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define HALVIX_CLEANING_KERNELS_IN(Real)                                                           \
  HALVIX_LONE_KERNEL(cleaning::FlagRounded<Real>)                                                  \
  HALVIX_REDUCTION(cleaning::FindLargestPile<Real>)                                                \
  HALVIX_LONE_KERNEL(cleaning::SpreadToPoints<Real>)                                               \
  HALVIX_LONE_KERNEL(cleaning::SpreadToPoints<Triple<Real>>)                                       \
  HALVIX_LONE_KERNEL(cleaning::FindMeanDistances<Real>)                                            \
  HALVIX_REDUCTION(cleaning::SumDeviations<Real>)                                                  \
  HALVIX_REDUCTION(cleaning::CountOutliers<Real>)                                                  \
  HALVIX_LONE_KERNEL(cleaning::FlagOutliers<Real>)                                                 \
  HALVIX_LONE_KERNEL(cleaning::FitPlanes<Real>)                                                    \
  HALVIX_LONE_KERNEL(cleaning::ChooseEdges<Real>)                                                  \
  HALVIX_LONE_KERNEL(SumComponents<cleaning::MeasureScale<Real>>)                                  \
  HALVIX_LONE_KERNEL(SumComponents<cleaning::IntegrateSurface<Real>>)                              \
  HALVIX_LONE_KERNEL(cleaning::TurnNormals<Real>)                                                  \
  HALVIX_LONE_KERNEL(cleaning::SampleNoise<Real>)                                                  \
  HALVIX_LONE_KERNEL(cleaning::FitPatches<Real>)                                                   \
  HALVIX_LONE_KERNEL(cleaning::ProjectSites<Real>)                                                 \
  HALVIX_LONE_KERNEL(cleaning::MoveSites<Real>)
// NOLINTEND(bugprone-macro-parentheses)

/// Instantiates all kernels for the backend whose Launch header was included.
#define HALVIX_CLEANING_KERNELS                                                                    \
  HALVIX_CLEANING_KERNELS_IN(float)                                                                \
  HALVIX_CLEANING_KERNELS_IN(double)                                                               \
  HALVIX_REDUCTION(cleaning::CountEqual)                                                           \
  HALVIX_LONE_KERNEL(cleaning::StartRound)                                                         \
  HALVIX_LONE_KERNEL(cleaning::HoldSets)                                                           \
  HALVIX_LONE_KERNEL(cleaning::FindTurns)                                                          \
  HALVIX_LONE_KERNEL(cleaning::AdoptRoots)                                                         \
  HALVIX_LONE_KERNEL(cleaning::MarkPinned)
