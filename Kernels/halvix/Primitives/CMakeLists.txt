halvix_kernel_sources(
  SOURCES
    Host/RadixSort.cxx
  HOST
    Host/Primitives.cxx
  CUDA
    Cuda/Primitives.cu)
