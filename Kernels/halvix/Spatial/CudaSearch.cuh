// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Cuda/Launch.cuh"
#include "halvix/Spatial/NeighborGraph.h"

namespace halvix
{

template <class Real, class Rule>
constexpr int cudaBlockThreads<spatial::FindRows<Real, Rule>> = spatial::searchThreads;

template <class Real>
constexpr int cudaBlockThreads<spatial::MarkAnswers<Real>> = spatial::searchThreads;

namespace spatial
{

template <class Real, class Rule>
Index cudaSharedBytes(const FindRows<Real, Rule>& kernel)
{
  return sharedBytesOfSearch(kernel.neighbors);
}

template <class Real>
Index cudaSharedBytes(const MarkAnswers<Real>& kernel)
{
  return sharedBytesOfSearch(kernel.neighbors);
}

} // namespace spatial
} // namespace halvix
