# Starts tests in ParaView's programs, on ranks and on a virtual screen.

if(HALVIX_WITH_PLUGIN)
  foreach(program IN ITEMS pvpython pvbatch pvserver)
    string(TOUPPER ${program} name)
    find_program(HALVIX_${name} ${program} HINTS "${ParaView_PREFIX_PATH}/bin" REQUIRED)
  endforeach()
  if(PARAVIEW_USE_QT)
    find_program(HALVIX_PARAVIEW paraview HINTS "${ParaView_PREFIX_PATH}/bin" REQUIRED)
  endif()
endif()
find_program(HALVIX_XVFB_RUN xvfb-run)

if(TARGET VTK::ParallelMPI)
  find_program(HALVIX_MPI_LAUNCHER mpiexec)
endif()

# halvix_add_test(<name> [RANKS <count>] [SCREEN] [WARNS] COMMAND <command>...)
# WARNS is for a test whose settings make a Halvix filter warn.
function(halvix_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SCREEN;WARNS" "RANKS" "COMMAND")
  set(launcher)
  if(arg_SCREEN AND HALVIX_XVFB_RUN)
    # ParaView connects several times, and fails if the server is resetting in between.
    list(APPEND launcher
      "${HALVIX_XVFB_RUN}" --auto-servernum "--server-args=-noreset -screen 0 1400x1000x24")
  endif()
  if(arg_RANKS)
    list(APPEND launcher "${HALVIX_MPI_LAUNCHER}" -n ${arg_RANKS})
  endif()
  if(name MATCHES "^Released\\..*\\.Scripts$")
    # A release's examples cannot follow what ParaView itself has renamed or recoloured since.
    list(INSERT arg_COMMAND 2 "${PROJECT_SOURCE_DIR}/Testing/ParaView/as_in_5_11.py")
  endif()
  add_test(NAME ${name} COMMAND ${launcher} ${arg_COMMAND})
  set_property(TEST ${name} PROPERTY TIMEOUT 180)
  # A plugin that fails in ParaView prints a message, and ParaView goes on.
  set(warning "WARN\\|")
  if(arg_WARNS)
    # A server's warning starts with "Warning", and names the filter on the next line.
    string(APPEND warning " +([^vW ]|vtk[^H])")
  endif()
  set_property(TEST ${name} PROPERTY FAIL_REGULAR_EXPRESSION "ERR\\|" "${warning}")
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    "PV_PLUGIN_PATH=${HALVIX_PLUGIN_DIR}"
    "PYTHONPATH=${HALVIX_PYTHON_DIR}"
    "HALVIX_DATA_DIR=${HALVIX_DATA_DIR}"
    PYTHONDONTWRITEBYTECODE=1
    # From 5.13 on, ParaView warns unless it is told how to compare pictures. This is 5.11's way.
    VTK_TESTING_IMAGE_COMPARE_METHOD=LEGACY_VALID
    # Open MPI otherwise refuses containers' root user, and more ranks than cores.
    OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1
    # Ranks may outnumber the cores, and then need those that a waiting one would spin on.
    OMPI_MCA_mpi_yield_when_idle=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
  if(arg_RANKS)
    # Ranks wait for each other, and take many times as long if another test holds their cores.
    set_property(TEST ${name} PROPERTY PROCESSORS ${arg_RANKS})
  endif()
  if(arg_SCREEN)
    # Two servers that start at once may pick the same display.
    set_property(TEST ${name} PROPERTY RESOURCE_LOCK screen)
  endif()
endfunction()
