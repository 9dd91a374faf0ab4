# SPDX-License-Identifier: BSD-3-Clause
# Included at the end of the example's project. The program also launches the example's kernels
# itself, and takes their compiled GPU code so that nvcc need not run twice.
add_executable(check "${CMAKE_CURRENT_LIST_DIR}/Check.cxx"
  "$<FILTER:$<TARGET_OBJECTS:Normalize>,INCLUDE,\\.cu\\.o$>")
halvix_set_up_target(check)
target_link_libraries(check PRIVATE Normalize)
if(Halvix_WITH_CUDA)
  set_target_properties(check PROPERTIES LINKER_LANGUAGE CUDA CUDA_RUNTIME_LIBRARY Static)
endif()
