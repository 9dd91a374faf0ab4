#include "halvix/Neighbors/KernelList.h"

#include "halvix/Neighbors/CudaSearch.cuh"
#include "halvix/Runtime/Cuda/MergeSort.cuh"
#include "halvix/Runtime/Cuda/Selection.cuh"

namespace halvix
{

HALVIX_NEIGHBOR_KERNELS

} // namespace halvix
