// SPDX-License-Identifier: BSD-3-Clause
#pragma once

namespace halvix
{

enum class VectorIsa
{
  Baseline,
  Avx2,
  Avx512
};

/// The widest instructions that this processor has and the variable HALVIX_VECTOR_ISA allows.
VectorIsa chooseVectorIsa();

const char* nameOf(VectorIsa isa);

#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__) // That would check the same code thrice.

// `flatten` inlines the whole loop, so each wrapper is a copy compiled for its instructions.
template <class Loop>
__attribute__((target("avx2,fma,bmi,bmi2,popcnt"), flatten)) void runWithAvx2(const Loop& loop)
{
  loop();
}

template <class Loop>
__attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,fma,bmi,bmi2,popcnt"), flatten)) void
runWithAvx512(const Loop& loop)
{
  loop();
}

#endif

template <class Loop>
void runWith([[maybe_unused]] VectorIsa isa, const Loop& loop)
{
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
  if (isa == VectorIsa::Avx512)
  {
    return runWithAvx512(loop);
  }
  if (isa == VectorIsa::Avx2)
  {
    return runWithAvx2(loop);
  }
#endif
  loop();
}

} // namespace halvix
