// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Host/VectorIsa.h"

#include "halvix/Core/Errors.h"

#include <strings.h>

#include <algorithm>
#include <cstdlib>

namespace halvix
{
namespace
{

VectorIsa widestSupported()
{
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma"))
  {
    const bool avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl");
    return avx512 ? VectorIsa::Avx512 : VectorIsa::Avx2;
  }
#endif
  return VectorIsa::Baseline;
}

} // namespace

VectorIsa chooseVectorIsa()
{
  const char* cap = std::getenv("HALVIX_VECTOR_ISA");
  if (!cap || !*cap)
  {
    return widestSupported();
  }
  for (const VectorIsa isa : { VectorIsa::Baseline, VectorIsa::Avx2, VectorIsa::Avx512 })
  {
    if (strcasecmp(cap, nameOf(isa)) == 0)
    {
      return std::min(isa, widestSupported());
    }
  }
  throw BadInput(text("The variable HALVIX_VECTOR_ISA is \"", cap,
    "\". Set it to baseline, AVX2 or AVX512, or unset it."));
}

const char* nameOf(VectorIsa isa)
{
  constexpr const char* names[] = { "baseline", "AVX2", "AVX512" };
  return names[static_cast<int>(isa)];
}

} // namespace halvix
