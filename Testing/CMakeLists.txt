find_package(GTest REQUIRED)
include(GoogleTest)

add_library(HalvixTestSupport INTERFACE)
target_include_directories(HalvixTestSupport INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(HalvixTestSupport INTERFACE GTest::gtest GTest::gmock)

function(halvix_add_gtest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(Halvix${name}Tests ${arg_SOURCES})
  halvix_warn(Halvix${name}Tests)
  target_link_libraries(Halvix${name}Tests PRIVATE
    HalvixTestSupport GTest::gtest_main ${arg_LIBRARIES})
  gtest_discover_tests(Halvix${name}Tests
    TEST_PREFIX "${name}."
    NO_PRETTY_VALUES
    DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60
    PROPERTIES TIMEOUT 600 ENVIRONMENT "HALVIX_DATA_DIR=${HALVIX_DATA_DIR}")
endfunction()

add_subdirectory(Kernels)

if(HALVIX_BUILD_FILTERS)
  include(HalvixTestLaunchers)
  add_subdirectory(Filters)
  add_subdirectory(ParaView)
endif()
