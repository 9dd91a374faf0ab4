# Chooses what to compile for on this machine: the cards that nvidia-smi lists, if Halvix and this
# nvcc can serve them. CMake's "native" would fail the build on any other card.
function(halvix_gpu_architectures nvcc result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE listed ERROR_QUIET)
  execute_process(COMMAND "${nvcc}" --list-gpu-code OUTPUT_VARIABLE known ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${listed}")
  list(TRANSFORM cards REPLACE "\\." "")
  list(REMOVE_DUPLICATES cards)

  # The driver compiles this PTX for any card from Turing on.
  set(portable 75-virtual)
  set(chosen "")
  foreach(card IN LISTS cards)
    if(card GREATER_EQUAL 70 AND known MATCHES "sm_${card}\n")
      list(APPEND chosen ${card}-real)
    elseif(card GREATER_EQUAL 75)
      list(APPEND chosen ${portable})
    else()
      message(STATUS "A GPU here is sm_${card}, which is too old for Halvix or for this nvcc. "
        "Filters will not run on it.")
    endif()
  endforeach()
  if(NOT cards)
    set(chosen ${portable} 90-real)
  elseif(NOT chosen)
    set(chosen ${portable})
  endif()
  list(REMOVE_DUPLICATES chosen)
  set(${result} "${chosen}" PARENT_SCOPE)
endfunction()
