// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"

namespace halvix::relaxation
{

template <class Counter>
constexpr Index hostGrain(const SummariseRegions<Counter>& /*kernel*/)
{
  return 64;
}

} // namespace halvix::relaxation

namespace halvix
{

HALVIX_RELAXATION_KERNELS

} // namespace halvix
