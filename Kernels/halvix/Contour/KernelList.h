// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/EmitKernels.h"
#include "halvix/Contour/SurveyKernels.h"

/// Instantiates every kernel, in a file that has defined HALVIX_KERNEL for its backend.
#define HALVIX_CONTOUR_KERNELS                                                                     \
  HALVIX_FOR_EACH_SCALAR(HALVIX_CONTOUR_KERNELS_FOR)                                               \
  HALVIX_KERNEL(contour::MarkLiveCells)                                                            \
  HALVIX_KERNEL(contour::CountGroups)                                                              \
  HALVIX_KERNEL(contour::GatherMarks)                                                              \
  HALVIX_KERNEL(contour::ListGroups)                                                               \
  HALVIX_KERNEL(contour::Connect)                                                                  \
  HALVIX_EXCLUSIVE_SUM(contour::Counts)

#define HALVIX_CONTOUR_KERNELS_FOR(T)                                                              \
  HALVIX_KERNEL(contour::FindRanges<T>)                                                            \
  HALVIX_KERNEL(contour::PackInside<T>)                                                            \
  HALVIX_KERNEL(contour::MarkUsable<T>)                                                            \
  HALVIX_KERNEL(contour::PlaceVertices<T>)
