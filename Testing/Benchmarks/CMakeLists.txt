if(HALVIX_WITH_RENDERING)
  add_executable(HalvixFirstFrame FirstFrame.cxx Gyroid.cxx)
  halvix_warn(HalvixFirstFrame)
  target_link_libraries(HalvixFirstFrame PRIVATE Halvix::Filters Halvix::Kernels Halvix::Rendering)
  vtk_module_autoinit(TARGETS HalvixFirstFrame MODULES VTK::RenderingOpenGL2)
endif()

find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(STATUS "Halvix has no benchmarks, since Google Benchmark was not found")
  return()
endif()

add_executable(HalvixBenchmarks)
halvix_sources_together(HalvixBenchmarks All
  AnalysisScenes.cxx ContourScenes.cxx
  FieldScenes.cxx
  Gyroid.cxx
  Harness.cxx
  Jobs.cxx
  LabelScenes.cxx
  Main.cxx
  MeshScenes.cxx
  ParticleScenes.cxx
  RelaxationScenes.cxx
  SmootherScenes.cxx
  SurfaceScenes.cxx
  Trace.cxx
  Trials.cxx)
halvix_warn(HalvixBenchmarks)
target_include_directories(HalvixBenchmarks PRIVATE ..)
target_compile_definitions(HalvixBenchmarks PRIVATE
  "HALVIX_WITH_CUDA=$<BOOL:${HALVIX_WITH_CUDA}>" "HALVIX_WITH_CUPTI=$<TARGET_EXISTS:CUDA::cupti>")
target_link_libraries(HalvixBenchmarks PRIVATE benchmark::benchmark Halvix::Filters Halvix::Kernels
  VTK::FiltersCore $<TARGET_NAME_IF_EXISTS:CUDA::cupti>)
if(HALVIX_WITH_CUDA)
  target_sources(HalvixBenchmarks PRIVATE Floors.cu)
endif()

# CGAL's package would change the build's flags, and its headers are all that this needs.
find_path(HALVIX_CGAL_HEADERS CGAL/jet_smooth_point_set.h)
find_package(Eigen3 QUIET)
if(HALVIX_CGAL_HEADERS AND Eigen3_FOUND)
  add_executable(HalvixSmootherErrors SmootherErrors.cxx)
  halvix_warn(HalvixSmootherErrors)
  target_include_directories(HalvixSmootherErrors PRIVATE ..)
  target_include_directories(HalvixSmootherErrors SYSTEM PRIVATE "${HALVIX_CGAL_HEADERS}")
  target_compile_definitions(HalvixSmootherErrors PRIVATE
    CGAL_DISABLE_GMP CGAL_EIGEN3_ENABLED CGAL_LINKED_WITH_TBB)
  find_package(TBB REQUIRED)
  target_link_libraries(HalvixSmootherErrors PRIVATE
    Eigen3::Eigen Halvix::Kernels TBB::tbb TBB::tbbmalloc)
endif()
