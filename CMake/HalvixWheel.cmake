# What a build by pip needs: a oneTBB, which the wheel carries unless VTK's environment has it.

execute_process(
  COMMAND "${Python_EXECUTABLE}" -c [[
from importlib.metadata import files
print(next(file.locate().parent for file in files("tbb-devel") if file.name == "TBBConfig.cmake"))]]
  OUTPUT_VARIABLE tbb_of_pip OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(TBB REQUIRED COMPONENTS tbb HINTS "${tbb_of_pip}")

cmake_path(NORMAL_PATH tbb_of_pip)
if(NOT HALVIX_BUILD_FILTERS OR TBB_DIR PATH_EQUAL tbb_of_pip)
  get_target_property(tbb_library TBB::tbb LOCATION)
  file(REAL_PATH "${tbb_library}" tbb_library)
  install(FILES "${tbb_library}" RENAME libtbb.so.12
    DESTINATION "${CMAKE_INSTALL_LIBDIR}" COMPONENT runtime)
endif()
if(NOT HALVIX_BUILD_FILTERS)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH OFF)
endif()
