#include "halvix/Relaxation/KernelList.h"

#include "halvix/Runtime/Host/Launch.h"

namespace halvix::relaxation
{

template <class Counter>
constexpr Index hostGrain(const TallyRegions<Counter>& /*kernel*/)
{
  return 64;
}

} // namespace halvix::relaxation

namespace halvix
{

HALVIX_RELAXATION_KERNELS

} // namespace halvix
