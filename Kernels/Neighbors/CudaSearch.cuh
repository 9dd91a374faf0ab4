#pragma once

#include "halvix/Neighbors/Graph.h"
#include "halvix/Runtime/Cuda/Launch.cuh"

namespace halvix
{

template <class Real, class Rule>
constexpr int cudaBlockThreads<neighbors::FindRows<Real, Rule>> = neighbors::searchThreads;

template <class Real>
constexpr int cudaBlockThreads<neighbors::MarkAnswers<Real>> = neighbors::searchThreads;

namespace neighbors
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

} // namespace neighbors
} // namespace halvix
