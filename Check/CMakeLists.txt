add_library(HalvixCheckTrials OBJECT)
halvix_sources_together(HalvixCheckTrials All Comparison.cxx Trials.cxx)
halvix_warn(HalvixCheckTrials)
target_include_directories(HalvixCheckTrials
  PRIVATE "${PROJECT_SOURCE_DIR}/Kernels"
  INTERFACE "${PROJECT_SOURCE_DIR}")

add_executable(halvix-check Main.cxx)
halvix_warn(halvix-check)
target_link_libraries(halvix-check PRIVATE HalvixCheckTrials Halvix::Kernels)

# conda's oneTBB needs the C++ library beside it, which may be newer than the compiler's.
find_package(TBB REQUIRED)
target_link_libraries(halvix-check PRIVATE TBB::tbb)
target_link_options(halvix-check PRIVATE LINKER:--allow-shlib-undefined)

file(RELATIVE_PATH libraries "/${CMAKE_INSTALL_BINDIR}" "/${CMAKE_INSTALL_LIBDIR}")
set_property(TARGET halvix-check PROPERTY INSTALL_RPATH "$ORIGIN/${libraries}")
install(TARGETS halvix-check COMPONENT runtime)
