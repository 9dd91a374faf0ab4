# What was written for a release, or saved by it, still works. A release's folder never changes.

set(here "${CMAKE_CURRENT_SOURCE_DIR}")

# The programs are built against an installation, which alone shows a header that is left out.
function(halvix_add_released_programs release)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${release}")
  set(cuda)
  if(HALVIX_WITH_CUDA)
    # Any GPU can compile this PTX, and a program that has none runs on the host.
    set(cuda "-DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER}" -DCMAKE_CUDA_ARCHITECTURES=75-virtual)
  endif()
  halvix_add_test(Released.${release}.Build
    COMMAND "${here}/build_programs.sh" "${PROJECT_BINARY_DIR}" "${folder}" -DRELEASE=${release}
      ${cuda})
  set_property(TEST Released.${release}.Build APPEND PROPERTY ENVIRONMENT
    "CXX=${CMAKE_CXX_COMPILER}" "CXXFLAGS=${CMAKE_CXX_FLAGS}" "LDFLAGS=${CMAKE_EXE_LINKER_FLAGS}")
  set_tests_properties(Released.${release}.Build PROPERTIES
    FIXTURES_SETUP Released.${release} TIMEOUT 600)

  # CTest ignores the exit status of a test whose output it matches, so a script checks both.
  function(halvix_run_released name program expected)
    halvix_add_test(Released.${release}.${name}
      COMMAND "${here}/run_program.sh" "${folder}/bin/${program}" "${expected}")
    set_property(TEST Released.${release}.${name} PROPERTY FIXTURES_REQUIRED Released.${release})
  endfunction()
  halvix_run_released(Interface interface "^0 claims failed")
  halvix_run_released(AllFilters all_filters "^A shell of [0-9]+ triangles on C")
  halvix_run_released(Contour contour "^5504 triangles on C")
  halvix_run_released(Kernels kernels "^8 triangles on C")
  halvix_run_released(TimeSteps time_steps "^6000 particles")
endfunction()

function(halvix_add_released_scripts release)
  set(arguments ${release} ${PROJECT_VERSION})
  if(HALVIX_WITH_PLUGIN)
    set(python "${HALVIX_PVPYTHON}" --dr)
    halvix_add_test(Released.${release}.ParaView
      COMMAND ${python} "${here}/test_paraview.py" ${arguments})
    # At its small size, the demo has a Radius below the samples' spacing.
    halvix_add_test(Released.${release}.Scripts SCREEN WARNS
      COMMAND ${python} "${here}/test_scripts.py" ${arguments})
  else()
    set(python "${Python3_EXECUTABLE}")
  endif()

  if(HALVIX_WITH_PYTHON)
    halvix_add_test(Released.${release}.Package
      COMMAND ${python} "${here}/test_package.py" ${arguments})
    if(CMAKE_CXX_FLAGS MATCHES "sanitize=address")
      # The sanitizer must be loaded first, and Python frees little at its end.
      execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libasan.so
        OUTPUT_VARIABLE sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
      set_property(TEST Released.${release}.Package APPEND PROPERTY ENVIRONMENT
        "LD_PRELOAD=${sanitizer} ${VTK_PREFIX_PATH}/lib/libstdc++.so.6" ASAN_OPTIONS=detect_leaks=0)
    endif()
  endif()
endfunction()

halvix_add_released_programs(0.1)
halvix_add_released_scripts(0.1)
