find_package(GTest REQUIRED)
include(GoogleTest)

add_library(HalvixTestSupport INTERFACE)
target_include_directories(HalvixTestSupport INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(HalvixTestSupport INTERFACE GTest::gtest GTest::gmock)

# Tests take longer to optimise than to run.
target_compile_options(HalvixTestSupport INTERFACE $<$<NOT:$<CONFIG:Debug>>:-Og>)

# The arguments after the name are libraries.
function(halvix_add_gtest name)
  add_executable(Halvix${name}Tests)
  halvix_warn(Halvix${name}Tests)
  target_link_libraries(Halvix${name}Tests PRIVATE HalvixTestSupport GTest::gtest_main ${ARGN})
  gtest_discover_tests(Halvix${name}Tests
    TEST_PREFIX "${name}."
    NO_PRETTY_VALUES
    DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60
    PROPERTIES TIMEOUT 600 ENVIRONMENT "HALVIX_DATA_DIR=${HALVIX_DATA_DIR}")
endfunction()

if(HALVIX_BUILD_KERNEL_TESTS)
  add_subdirectory(Kernels)
endif()

if(HALVIX_WITH_CUDA)
  add_subdirectory(SharedGpu)
endif()

if(HALVIX_BUILD_FILTERS)
  include(HalvixTestLaunchers)
  add_subdirectory(Filters)
  add_subdirectory(Packages)
  add_subdirectory(Released)
endif()

if(HALVIX_WITH_RENDERING)
  add_subdirectory(Rendering)
endif()

if(HALVIX_WITH_FUNCTIONS)
  add_subdirectory(Python)
endif()

if(HALVIX_WITH_PLUGIN)
  add_subdirectory(ParaView)
  if(HALVIX_WITH_FUNCTIONS)
    add_subdirectory(PythonPlugin)
  endif()
endif()
