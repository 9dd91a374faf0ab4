// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/AllReduce.h"
#include "halvix/Relaxation/Faces.h"
#include "halvix/Relaxation/Multigrid/CycleKernels.h"
#include "halvix/Relaxation/RegionKernels.h"

/// Instantiates every kernel but Jacobi's, in a file that has defined the macros for its backend.
#define HALVIX_RELAXATION_KERNELS                                                                  \
  HALVIX_REDUCTION(relaxation::SurveySamples)                                                      \
  HALVIX_REDUCTION(relaxation::FindTraits)                                                         \
  HALVIX_REDUCTION(relaxation::FindStates)                                                         \
  HALVIX_LONE_KERNEL(relaxation::WriteFirstGuess<float>)                                           \
  HALVIX_LONE_KERNEL(relaxation::WriteFirstGuess<double>)                                          \
  HALVIX_LONE_KERNEL(relaxation::WriteResult<float>)                                               \
  HALVIX_LONE_KERNEL(relaxation::WriteResult<double>)                                              \
  HALVIX_LONE_KERNEL(relaxation::WeighByVolume)                                                    \
  HALVIX_LONE_KERNEL(relaxation::WriteConductances)                                                \
  HALVIX_LONE_KERNEL(relaxation::InitForest)                                                       \
  HALVIX_LONE_KERNEL(relaxation::UniteNeighbours)                                                  \
  HALVIX_LONE_KERNEL(SumComponents<relaxation::CountRegionStats>)                                  \
  HALVIX_LONE_KERNEL(SumComponents<relaxation::SumValues>)                                         \
  HALVIX_LONE_KERNEL(relaxation::ExcludeRegions)                                                   \
  HALVIX_LONE_KERNEL(relaxation::PinRegions)                                                       \
  HALVIX_LONE_KERNEL(relaxation::AddByGroup)                                                       \
  HALVIX_LONE_KERNEL(relaxation::FindMortonCodes)                                                  \
  HALVIX_LONE_KERNEL(relaxation::MatchPartners)                                                    \
  HALVIX_LONE_KERNEL(relaxation::ComposeAggregates)                                                \
  HALVIX_LONE_KERNEL(relaxation::JoinLists)                                                        \
  HALVIX_LONE_KERNEL(relaxation::Restrict)                                                         \
  HALVIX_LONE_KERNEL(relaxation::BeginSweeps)                                                      \
  HALVIX_LONE_KERNEL(relaxation::ApplyInverse)                                                     \
  HALVIX_LONE_KERNEL(MergeValues<relaxation::Products>)                                            \
  HALVIX_REDUCTION(relaxation::FindResidual)                                                       \
  HALVIX_CYCLE_KERNELS_FOR(relaxation::StencilOperator)                                            \
  HALVIX_MULTIGRID_KERNELS_FOR(relaxation::GridOperator)                                           \
  HALVIX_MULTIGRID_KERNELS_FOR(relaxation::GraphOperator)

#define HALVIX_MULTIGRID_KERNELS_FOR(Operator)                                                     \
  HALVIX_LONE_KERNEL(relaxation::BeginPairing<Operator>)                                           \
  HALVIX_LONE_KERNEL(relaxation::ChoosePartners<Operator>)                                         \
  HALVIX_LONE_KERNEL(relaxation::JoinPairs<Operator>)                                              \
  HALVIX_LONE_KERNEL(relaxation::ListMembers<Operator>)                                            \
  HALVIX_LONE_KERNEL(relaxation::MergeLinks<Operator>)                                             \
  HALVIX_CYCLE_KERNELS_FOR(Operator)

#define HALVIX_CYCLE_KERNELS_FOR(Operator)                                                         \
  HALVIX_LONE_KERNEL(relaxation::Smooth<Operator>)                                                 \
  HALVIX_LONE_KERNEL(relaxation::UpdateResidual<Operator>)                                         \
  HALVIX_REDUCTION(relaxation::FindProducts<Operator>)                                             \
  HALVIX_LONE_KERNEL(relaxation::TakeStep<Operator>)
