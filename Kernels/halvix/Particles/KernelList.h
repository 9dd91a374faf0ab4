// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/BalanceKernels.h"
#include "halvix/Particles/Bulk.h"
#include "halvix/Particles/Ghosts/GhostKernels.h"
#include "halvix/Particles/Grid/SurveyKernels.h"
#include "halvix/Particles/Grid/WeightKernels.h"
#include "halvix/Particles/PlacementKernels.h"
#include "halvix/Primitives/Selection.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define HALVIX_PARTICLE_KERNELS_IN(Real)                                                           \
  HALVIX_LONE_KERNEL(particles::FindLikelyLeaves<Real>)                                            \
  HALVIX_LONE_KERNEL(particles::LabelOwners<Real>)                                                 \
  HALVIX_REDUCTION(particles::GatherPositionStats<Real>)                                           \
  HALVIX_LONE_KERNEL(FillHistograms<particles::Descend<Real>>)                                     \
  HALVIX_LONE_KERNEL(FillHistograms<particles::CountKeys<Real>>)                                   \
  HALVIX_LONE_KERNEL(Mark<particles::IsNearAFace<Real>>)                                           \
  HALVIX_LONE_KERNEL(particles::CountImages<Real>)                                                 \
  HALVIX_LONE_KERNEL(particles::ListImages<Real>)                                                  \
  HALVIX_LONE_KERNEL(particles::MoveImages<Real>)                                                  \
  HALVIX_LONE_KERNEL(particles::CurveKeys<Real>)                                                   \
  HALVIX_LONE_KERNEL(particles::CellKeys<Real>)                                                    \
  HALVIX_LONE_KERNEL(particles::Weigh<Real>)                                                       \
  HALVIX_LONE_KERNEL(particles::GatherNarrowings<Real>)                                            \
  HALVIX_LONE_KERNEL(particles::MakeQuads<Real>)                                                   \
  HALVIX_LONE_KERNEL(particles::MergeCells<Real>)                                                  \
  HALVIX_LONE_KERNEL(FillHistograms<particles::CountAlongAxes<Real>>)                              \
  HALVIX_REDUCTION(particles::MeasureCoverage<Real>)                                               \
  HALVIX_LONE_KERNEL(particles::SumSamples<Real>)
// NOLINTEND(bugprone-macro-parentheses)

#define HALVIX_MERGE_KERNEL(T) HALVIX_LONE_KERNEL(particles::MergeGhosts<T>)

/// Instantiates all kernels for the backend whose Launch header was included.
#define HALVIX_PARTICLE_KERNELS                                                                    \
  HALVIX_PARTICLE_KERNELS_IN(float)                                                                \
  HALVIX_PARTICLE_KERNELS_IN(double)                                                               \
  HALVIX_FOR_EACH_SCALAR(HALVIX_MERGE_KERNEL)                                                      \
  HALVIX_LONE_KERNEL(Mark<particles::IsFlagged>)                                                   \
  HALVIX_LONE_KERNEL(particles::LabelUnflagged)                                                    \
  HALVIX_LONE_KERNEL(particles::UnplaceFlagged)                                                    \
  HALVIX_LONE_KERNEL(FillHistograms<particles::CountRadii>)                                        \
  HALVIX_LONE_KERNEL(particles::FindSlots)                                                         \
  HALVIX_LONE_KERNEL(particles::WriteLinks)                                                        \
  HALVIX_REDUCTION(particles::ReduceComponent<particles::Summary>)                                 \
  HALVIX_REDUCTION(particles::ReduceComponent<particles::ValueSurvey>)                             \
  HALVIX_LONE_KERNEL(particles::Invert)                                                            \
  HALVIX_LONE_KERNEL(particles::RemapSlots)                                                        \
  HALVIX_LONE_KERNEL(particles::FindCellStarts)
