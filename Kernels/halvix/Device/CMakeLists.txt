halvix_kernel_sources(
  PUBLIC
    Machine.h
  SOURCES
    AutoPolicy.cxx
    Cache.cxx
    CopySegment.cxx
    Device.cxx
    DownloadQueue.cxx
    EarlyStart.cxx
    GpuChoice.cxx
    Host/HostDevice.cxx
    Host/NodeShare.cxx
    Host/VectorIsa.cxx
    HostPool.cxx
    IdleTimer.cxx
    Machine.cxx
    Parallel.cxx
    Partition.cxx
  CUDA
    Cuda/Context.cxx
    Cuda/CudaDevice.cxx
    Cuda/CudaPartition.cxx
    Cuda/GlInterop.cxx
    Cuda/GlKernels.cu
    Cuda/Graph.cxx
    Cuda/Kernels.cu
    Cuda/Process.cxx
    Cuda/StagingRing.cxx)

if(HALVIX_WITH_CUDA)
  list(JOIN CMAKE_CUDA_ARCHITECTURES ", " architectures)
  set(build "CUDA ${CUDAToolkit_VERSION}, for ${architectures}")
else()
  set(build "no CUDA")
  target_sources(HalvixKernelObjects PRIVATE Cuda/Absent.cxx)
endif()
set_property(SOURCE Machine.cxx TARGET_DIRECTORY HalvixKernelObjects PROPERTY COMPILE_DEFINITIONS
  "HALVIX_VERSION=\"${PROJECT_VERSION}\"" "HALVIX_BUILD=\"${build}\"")
