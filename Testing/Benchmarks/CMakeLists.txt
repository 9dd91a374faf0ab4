find_package(benchmark REQUIRED)

add_executable(HalvixBenchmarks
  ContourBenchmarks.cxx Harness.cxx ParticleBenchmarks.cxx RelaxationBenchmarks.cxx Scenes.cxx)
halvix_warn(HalvixBenchmarks)
target_link_libraries(HalvixBenchmarks PRIVATE
  Halvix::Filters Halvix::Kernels VTK::FiltersCore VTK::FiltersPoints benchmark::benchmark)
target_include_directories(HalvixBenchmarks PRIVATE ..)
target_compile_definitions(HalvixBenchmarks PRIVATE "HALVIX_WITH_CUDA=$<BOOL:${HALVIX_WITH_CUDA}>")
if(HALVIX_WITH_CUDA)
  target_sources(HalvixBenchmarks PRIVATE Floors.cu)
endif()
