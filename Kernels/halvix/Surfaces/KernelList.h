// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Selection.h"
#include "halvix/Surfaces/Decimation/Rounds.h"
#include "halvix/Surfaces/Decimation/Seams.h"
#include "halvix/Surfaces/PartKernels.h"
#include "halvix/Surfaces/SmoothingKernels.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define HALVIX_SURFACE_KERNELS_IN(Real)                                                            \
  HALVIX_LONE_KERNEL(surfaces::FindPulls<Real>)                                                    \
  HALVIX_LONE_KERNEL(surfaces::Step<Real>)                                                         \
  HALVIX_LONE_KERNEL(surfaces::StartPoints<Real>)                                                  \
  HALVIX_LONE_KERNEL(surfaces::Propose<Real>)                                                      \
  HALVIX_LONE_KERNEL(surfaces::ProposeOnSeams<Real>)                                               \
  HALVIX_LONE_KERNEL(surfaces::HandOnSamples<Real>)                                                \
  HALVIX_LONE_KERNEL(surfaces::Collapse<Real>)
// NOLINTEND(bugprone-macro-parentheses)

/// Instantiates all kernels for the backend whose Launch header was included.
#define HALVIX_SURFACE_KERNELS                                                                     \
  HALVIX_SURFACE_KERNELS_IN(float)                                                                 \
  HALVIX_SURFACE_KERNELS_IN(double)                                                                \
  HALVIX_LONE_KERNEL(surfaces::StartParts)                                                         \
  HALVIX_LONE_KERNEL(surfaces::UniteCorners)                                                       \
  HALVIX_LONE_KERNEL(surfaces::LabelFaces)                                                         \
  HALVIX_LONE_KERNEL(SumComponents<surfaces::SurveyPoints>)                                        \
  HALVIX_LONE_KERNEL(SumComponents<surfaces::FindLeastPoint>)                                      \
  HALVIX_LONE_KERNEL(SumComponents<surfaces::MeasureFaces>)                                        \
  HALVIX_LONE_KERNEL(surfaces::NumberPoints)                                                       \
  HALVIX_LONE_KERNEL(surfaces::ListStencils)                                                       \
  HALVIX_LONE_KERNEL(SumComponents<surfaces::CountShrunkFaces>)                                    \
  HALVIX_REDUCTION(surfaces::CompareAreas)                                                         \
  HALVIX_REDUCTION(surfaces::FindLongestEdge)                                                      \
  HALVIX_LONE_KERNEL(surfaces::ScalePoints)                                                        \
  HALVIX_LONE_KERNEL(Mark<surfaces::IsTriangle>)                                                   \
  HALVIX_LONE_KERNEL(surfaces::TakeTriangles)                                                      \
  HALVIX_LONE_KERNEL(Mark<surfaces::HasCorners>)                                                   \
  HALVIX_LONE_KERNEL(surfaces::SortCorners)                                                        \
  HALVIX_LONE_KERNEL(surfaces::StartSamples)                                                       \
  HALVIX_LONE_KERNEL(surfaces::SampleCosts)                                                        \
  HALVIX_LONE_KERNEL(surfaces::Bid)                                                                \
  HALVIX_LONE_KERNEL(surfaces::Award)                                                              \
  HALVIX_LONE_KERNEL(Mark<surfaces::HasWon>)                                                       \
  HALVIX_LONE_KERNEL(surfaces::ListWinners)                                                        \
  HALVIX_LONE_KERNEL(surfaces::Reserve)                                                            \
  HALVIX_LONE_KERNEL(surfaces::OfferSources)                                                       \
  HALVIX_LONE_KERNEL(surfaces::ChooseSources)                                                      \
  HALVIX_LONE_KERNEL(surfaces::FindFirstTriangles)
