halvix_kernel_sources(
  SOURCES
    SlicedEllpack.cxx
  HOST
    HostKernels.cxx
  CUDA
    CudaKernels.cu)
