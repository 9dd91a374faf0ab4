#include "halvix/Runtime/SharedKernels.h"

#include "halvix/Runtime/Host/Launch.h"

namespace halvix
{

template <class Word>
constexpr Index hostGrain(const MoveElements<Word>& /*kernel*/)
{
  return 16 * KiB;
}

HALVIX_SHARED_KERNELS

} // namespace halvix
