#include "halvix/Runtime/TestHooks.h"

#include "halvix/Runtime/Cuda/Backend.h"
#include "halvix/Runtime/Errors.h"

namespace halvix::hooks
{

Fuse hostOperations;
Fuse abortChecks;
std::atomic<bool> autoTakesGpu{ false };
std::atomic<bool> losesDirectCopies{ false };
std::atomic<Index> pooledBytes{ 0 };
std::atomic<Index> lockedBytes{ 0 };
std::atomic<Index> bufferBytes{ 0 };

Index freeBytesOfGpu(int ordinal)
{
  return cuda::freeBytes(ordinal);
}

void countHostOperation()
{
  if (hostOperations.blows())
  {
    throw OutOfHostMemory("A test has made this operation on the host fail.");
  }
}

} // namespace halvix::hooks
