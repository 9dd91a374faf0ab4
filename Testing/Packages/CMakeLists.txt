halvix_add_test(Packages.Installation
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_installation.sh" "${PROJECT_BINARY_DIR}")
halvix_add_test(Packages.NewFilter
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_new_filter.sh" "${PROJECT_BINARY_DIR}")
set_property(TEST Packages.NewFilter PROPERTY TIMEOUT 600)
set_property(TEST Packages.Installation Packages.NewFilter APPEND PROPERTY ENVIRONMENT
  "CXX=${CMAKE_CXX_COMPILER}" "CXXFLAGS=${CMAKE_CXX_FLAGS}" "LDFLAGS=${CMAKE_EXE_LINKER_FLAGS}"
  "CUDAFLAGS=${CMAKE_CUDA_FLAGS}")

if(HALVIX_WITH_PYTHON)
  set(python "${Python3_EXECUTABLE}")
  if(HALVIX_WITH_PLUGIN)
    set(python "${HALVIX_PVPYTHON}" --dr)
  endif()
  halvix_add_test(Packages.Python COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/test_python.py")
  if(CMAKE_CXX_FLAGS MATCHES "sanitize=address")
    # The sanitizer must be loaded first, and Python frees little at its end.
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libasan.so
      OUTPUT_VARIABLE sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
    set_property(TEST Packages.Python APPEND PROPERTY ENVIRONMENT
      "LD_PRELOAD=${sanitizer} ${VTK_PREFIX_PATH}/lib/libstdc++.so.6" ASAN_OPTIONS=detect_leaks=0)
  endif()
endif()
