halvix_kernel_sources(
  PUBLIC
    Algorithm.h
    Arrays.h
    Basics.h
    Communicator.h
    Errors.h
    Execution.h
    Extent.h
    Machine.h
  SOURCES
    Algorithm.cxx
    AutoPolicy.cxx
    Device.cxx
    EarlyStart.cxx
    Exchange/Delivery.cxx
    Exchange/HaloPlan.cxx
    Exchange/Shipment.cxx
    Exchange/Transfer.cxx
    Executor.cxx
    GpuChoice.cxx
    GpuSharers.cxx
    Host/ControlGroups.cxx
    Host/HostDevice.cxx
    Host/NodeShare.cxx
    Host/RadixSort.cxx
    Host/SystemMemory.cxx
    Host/VectorIsa.cxx
    Machine.cxx
    Memory/Handover.cxx
    Memory/HostPool.cxx
    Memory/Outbox.cxx
    Memory/RoomCheck.cxx
    Memory/Stretch.cxx
    Parallel.cxx
    Partition.cxx
    Progress.cxx
    Team.cxx
    TestHooks.cxx
    TestSwitches.cxx
  HOST
    Host/Primitives.cxx
    Host/ShipmentKernels.cxx
  CUDA
    Cuda/CudaDevice.cxx
    Cuda/CudaPartition.cxx
    Cuda/Primitives.cu
    Cuda/Probes.cu
    Cuda/Process.cxx
    Cuda/ShipmentKernels.cu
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
