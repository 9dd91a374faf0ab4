// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Gather.h"
#include "halvix/Relaxation/Conduction/FlowKernels.h"
#include "halvix/Relaxation/Holes/BiharmonicKernels.h"

/// Instantiates the kernels of sparse systems, in a file that has defined the macros for its
/// backend.
#define HALVIX_SPARSE_KERNELS                                                                      \
  HALVIX_LONE_KERNEL(relaxation::ListSamples)                                                      \
  HALVIX_LONE_KERNEL(relaxation::UniteNodes)                                                       \
  HALVIX_LONE_KERNEL(relaxation::WriteDiffusionRows)                                               \
  HALVIX_LONE_KERNEL(Gather<std::uint8_t, Local>)                                                  \
  HALVIX_REDUCTION(relaxation::FindNodeResidual<relaxation::GraphOperator>)                        \
  HALVIX_REDUCTION(relaxation::FindNodeResidual<relaxation::StencilOperator>)                      \
  HALVIX_LONE_KERNEL(relaxation::FindContacts)                                                     \
  HALVIX_LONE_KERNEL(SumComponents<relaxation::CountHoleShapes>)                                   \
  HALVIX_LONE_KERNEL(SumComponents<relaxation::FindRimRanges>)                                     \
  HALVIX_LONE_KERNEL(relaxation::ListHarmonicTerms)                                                \
  HALVIX_LONE_KERNEL(relaxation::StartHoles)                                                       \
  HALVIX_LONE_KERNEL(relaxation::FinishHoles)                                                      \
  HALVIX_LONE_KERNEL(relaxation::ListBiharmonicTerms)                                              \
  HALVIX_LONE_KERNEL(relaxation::StartRows)                                                        \
  HALVIX_LONE_KERNEL(relaxation::FinishRows)                                                       \
  HALVIX_LONE_KERNEL(relaxation::Interpolate)                                                      \
  HALVIX_LONE_KERNEL(relaxation::RestrictBySplines)                                                \
  HALVIX_LONE_KERNEL(relaxation::ProbeRows)                                                        \
  HALVIX_LONE_KERNEL(SumComponents<relaxation::FindFacesReached>)                                  \
  HALVIX_LONE_KERNEL(relaxation::StartFlow)                                                        \
  HALVIX_REDUCTION(relaxation::FindFlowResidual)                                                   \
  HALVIX_LONE_KERNEL(relaxation::SumAlongLines)                                                    \
  HALVIX_LONE_KERNEL(relaxation::WriteFlow)
