halvix_kernel_sources(
  SOURCES
    Components.cxx
    SlicedEllpack.cxx
  HOST
    HostKernels.cxx
  CUDA
    CudaKernels.cu)
