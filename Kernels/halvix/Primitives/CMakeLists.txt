halvix_kernel_sources(
  HOST
    Host/Primitives.cxx
  CUDA
    Cuda/Primitives.cu)
