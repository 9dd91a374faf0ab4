add_library(HalvixFilterTestSupport STATIC)
halvix_sources_together(HalvixFilterTestSupport All Datasets.cxx Meshes.cxx Subjects.cxx Surfaces.cxx)
halvix_warn(HalvixFilterTestSupport)
target_link_libraries(HalvixFilterTestSupport PUBLIC
  HalvixTestSupport Halvix::Filters Halvix::Kernels VTK::FiltersCore VTK::ImagingCore VTK::ParallelCore)

# One body of tests for a process alone, and for any number of ranks.
add_library(HalvixTestsForAnyRanks OBJECT)
halvix_sources_together(HalvixTestsForAnyRanks All FaultsTest.cxx ParticlesTest.cxx SmootherTest.cxx)
target_sources(HalvixTestsForAnyRanks PRIVATE ContourBlocksTest.cxx MeshPiecesTest.cxx)
halvix_warn(HalvixTestsForAnyRanks)
target_link_libraries(HalvixTestsForAnyRanks PUBLIC HalvixFilterTestSupport)

halvix_add_gtest(Filters HalvixTestsForAnyRanks HalvixFilterTestSupport
  VTK::FiltersGeneral VTK::FiltersHyperTree VTK::FiltersSources VTK::IOGeometry VTK::IOImage
  VTK::IOLegacy VTK::IOParallel)
halvix_sources_together(HalvixFiltersTests All
  ContourAttributesTest.cxx
  ContourCapsTest.cxx
  ContourCasesTest.cxx
  ContourDatasetsTest.cxx
  ContourGhostsTest.cxx
  ContourImageTest.cxx
  ContourRealDataTest.cxx
  ContourSolidsTest.cxx
  FilterContractTest.cxx
  RelaxationFilterTest.cxx)
halvix_sources_together(HalvixFiltersTests Meshes
  GradientTest.cxx MeshContourTest.cxx MeshInputTest.cxx)
halvix_sources_together(HalvixFiltersTests EveryFilter
  BadInputTest.cxx
  DevicesTest.cxx
  HandoverTest.cxx
  LongDayTest.cxx
  OutputRangesTest.cxx
  PipelineTest.cxx
  ScanFiltersTest.cxx
  StorageTest.cxx)

if(HALVIX_MPI_LAUNCHER)
  add_executable(HalvixRanksTests)
  halvix_sources_together(HalvixRanksTests All
    ContourRanksTest.cxx HaloRanksTest.cxx RanksMain.cxx RelaxationRanksTest.cxx)
  halvix_warn(HalvixRanksTests)
  target_link_libraries(HalvixRanksTests PRIVATE
    HalvixTestsForAnyRanks HalvixFilterTestSupport VTK::ParallelMPI VTK::mpi)
  foreach(ranks IN ITEMS 1 2 3 4)
    halvix_add_test(Filters.Ranks${ranks} RANKS ${ranks}
      COMMAND $<TARGET_FILE:HalvixRanksTests> --gtest_filter=-*Faults.*)
  endforeach()
  halvix_add_test(Filters.FaultsOnRanks RANKS 2
    COMMAND $<TARGET_FILE:HalvixRanksTests> --gtest_filter=*Faults.*)
  # Along a chain of slabs, the news of a failure must pass through ranks that have not failed.
  halvix_add_test(Filters.FaultsAlongAChain RANKS 4
    COMMAND $<TARGET_FILE:HalvixRanksTests> --gtest_filter=*Faults.*/JacobiOn*)
endif()
