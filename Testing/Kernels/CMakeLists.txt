halvix_add_gtest(Kernels HalvixCheckTrials HalvixKernelObjects)
halvix_sources_together(HalvixKernelsTests Runtime
  AutoPolicyTest.cxx
  CheckTest.cxx
  ComponentsTest.cxx
  DeviceTest.cxx
  EarlyStartTest.cxx
  ExecutorTest.cxx
  GpuChoiceTest.cxx
  HaloPlanTest.cxx
  HostPoolTest.cxx
  NoDataTest.cxx
  NodeShareTest.cxx
  PartitionTest.cxx
  ReproducibleSumTest.cxx
  SortTest.cxx)
halvix_sources_together(HalvixKernelsTests Arrays CacheTest.cxx GpuArraysTest.cxx)
target_sources(HalvixKernelsTests PRIVATE NearestNeighborsTest.cxx ScaleTest.cxx)
halvix_sources_together(HalvixKernelsTests ParticleAnalysis
  GridSumsTest.cxx PairListsTest.cxx ParticleClustersTest.cxx ParticleNeighborsTest.cxx)
halvix_sources_together(HalvixKernelsTests Scans ScanCleanerCasesTest.cxx ScanCleanerRandomTest.cxx)
halvix_sources_together(HalvixKernelsTests Contour
  ContourExecutionTest.cxx ContourLargeTest.cxx ContourOptionsTest.cxx ContourResultTest.cxx)
halvix_sources_together(HalvixKernelsTests Particles
  ParticleGhostsTest.cxx ParticleSetTest.cxx ParticlesToGridTest.cxx)
halvix_sources_together(HalvixKernelsTests Relaxation
  PlainRelaxation.cxx RelaxationCasesTest.cxx RelaxationExecutionTest.cxx RelaxationResultTest.cxx)
halvix_sources_together(HalvixKernelsTests Sparse ConductionTest.cxx HoleFillingTest.cxx)
halvix_sources_together(HalvixKernelsTests Smoothing
  NeighborsTest.cxx SmoothingExecutionTest.cxx SmoothingResultTest.cxx)
halvix_sources_together(HalvixKernelsTests Labels LabelSurfacesTest.cxx)
halvix_sources_together(HalvixKernelsTests Surfaces
  DecimatorTest.cxx SurfacePartsTest.cxx SurfaceSmootherTest.cxx)

add_test(NAME Build.LeavesOutCardsThatAreTooOld
  COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/GpuArchitectures.cmake")

# Packages.Installation runs it to the end.
add_test(NAME Check.FailsWithoutARequiredGpu COMMAND halvix-check --require-gpu)
add_test(NAME Check.FailsOnAnError COMMAND halvix-check)
set_tests_properties(Check.FailsWithoutARequiredGpu PROPERTIES
  PASS_REGULAR_EXPRESSION "FAILED: .*(NVIDIA|CUDA)" ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
set_tests_properties(Check.FailsOnAnError PROPERTIES
  WILL_FAIL ON ENVIRONMENT HALVIX_VECTOR_ISA=Abacus)

# The namespace halvix::cuda is Halvix's own, and a cudaError among parameters is no symbol.
add_test(NAME Kernels.ExportsOnlyItsOwnSymbols
  COMMAND sh -c [["$0" --dynamic --defined-only --demangle "$1" |
    sed -E 's/halvix::cuda::/own::/g; s/([(<])cudaError\b/\1status/g']]
    "${CMAKE_NM}" $<TARGET_FILE:HalvixKernels>)
set_tests_properties(Kernels.ExportsOnlyItsOwnSymbols PROPERTIES
  PASS_REGULAR_EXPRESSION "halvix::Contour::run"
  FAIL_REGULAR_EXPRESSION "cuda;cub::;nvtx;tbb::;std::vector<int")

# Launch.h says why. The check prints the kernels that are in several objects.
if(HALVIX_WITH_CUDA)
  add_test(NAME Kernels.AreEachCompiledOnce COMMAND_EXPAND_LISTS
    COMMAND sh -c [["$0" --defined-only --demangle "$@" | grep -o ' void halvix::run[A-Za-z]*<.*' |
      sort | uniq -c | awk '$1 > 1 { print } END { print NR " kernels" }']]
      "${CMAKE_NM}" $<TARGET_OBJECTS:HalvixKernelObjects>)
  set_tests_properties(Kernels.AreEachCompiledOnce PROPERTIES
    PASS_REGULAR_EXPRESSION "^[1-9][0-9]+ kernels")
endif()
