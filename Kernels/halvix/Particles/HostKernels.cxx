// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"

namespace halvix::particles
{

/// Sizes a host task to a few milliseconds of work, however large the radius.
template <class Real>
Index hostGrain(const SumSamples<Real>& kernel)
{
  return static_cast<Index>(std::clamp(1e6 / (kernel.lattice.neighbours + 1), 1.0, 2048.0));
}

} // namespace halvix::particles

namespace halvix
{

HALVIX_PARTICLE_KERNELS

} // namespace halvix
