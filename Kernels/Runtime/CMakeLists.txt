halvix_kernel_sources(
  PUBLIC
    Arrays.h
    Basics.h
    Communicator.h
    Errors.h
    Execution.h
    Extent.h
  SOURCES
    AutoPolicy.cxx
    Device.cxx
    Executor.cxx
    HaloPlan.cxx
    Host/HostDevice.cxx
    Host/SharedKernels.cxx
    Host/SystemMemory.cxx
    Host/VectorIsa.cxx
    HostPool.cxx
    Outbox.cxx
    Parallel.cxx
    Partition.cxx
    Progress.cxx
    Team.cxx
    TestSwitches.cxx
  CUDA
    Cuda/CudaDevice.cxx
    Cuda/CudaPartition.cxx
    Cuda/Delay.cu
    Cuda/Process.cxx
    Cuda/SharedKernels.cu
    Cuda/StagingRing.cxx)

if(NOT HALVIX_WITH_CUDA)
  target_sources(HalvixKernelObjects PRIVATE Cuda/Absent.cxx)
endif()
