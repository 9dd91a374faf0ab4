// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Smoothing/EllipticGabriel.h"
#include "halvix/Smoothing/GraphLines.h"
#include "halvix/Smoothing/Review.h"
#include "halvix/Smoothing/StepKernels.h"
#include "halvix/Spatial/NeighborGraph.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define HALVIX_SMOOTHING_KERNELS_IN(Real)                                                          \
  HALVIX_LONE_KERNEL(spatial::FindRows<Real, smoothing::EllipticGabriel>)                          \
  HALVIX_LONE_KERNEL(smoothing::StartSites<Real>)                                                  \
  HALVIX_LONE_KERNEL(smoothing::PinSites<Real>)                                                    \
  HALVIX_LONE_KERNEL(smoothing::Step<Real, smoothing::Weight::Gaussian>)                           \
  HALVIX_LONE_KERNEL(smoothing::Step<Real, smoothing::Weight::Even>)                               \
  HALVIX_LONE_KERNEL(smoothing::Step<Real, smoothing::Weight::Inverse>)                            \
  HALVIX_LONE_KERNEL(smoothing::FindMotions<Real>)                                                 \
  HALVIX_LONE_KERNEL(smoothing::ReadPoints<Real>)
// NOLINTEND(bugprone-macro-parentheses)

/// Instantiates all kernels for the backend whose Launch header was included.
#define HALVIX_SMOOTHING_KERNELS                                                                   \
  HALVIX_SMOOTHING_KERNELS_IN(float)                                                               \
  HALVIX_SMOOTHING_KERNELS_IN(double)                                                              \
  HALVIX_LONE_KERNEL(smoothing::FindCollapsed)                                                     \
  HALVIX_REDUCTION(smoothing::ReviewMotions)                                                       \
  HALVIX_LONE_KERNEL(smoothing::NumberPoints)                                                      \
  HALVIX_LONE_KERNEL(smoothing::AssignSiteIds)                                                     \
  HALVIX_LONE_KERNEL(smoothing::ListEdges)
