set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(compiled "${HALVIX_PLUGIN_DIR}")
set(python_plugin "${HALVIX_PYTHON_DIR}")

# Neither the compiled plugin nor the package is on any path in these tests.
set(HALVIX_PLUGIN_DIR "")
set(HALVIX_PYTHON_DIR "")
if(ParaView_VERSION VERSION_LESS 5.12)
  set(HALVIX_PYTHON_DIR "${here}/ParaView5.11")
endif()

function(halvix_add_python_plugin_test name)
  halvix_add_test(PythonPlugin.${name} ${ARGN})
  set_property(TEST PythonPlugin.${name} APPEND PROPERTY ENVIRONMENT
    "HALVIX_PYTHON_PLUGIN=${python_plugin}")
endfunction()

halvix_add_python_plugin_test(LikeCompiled SCREEN
  COMMAND ${HALVIX_PVPYTHON} --dr "${here}/test_like_compiled.py")
set_property(TEST PythonPlugin.LikeCompiled PROPERTY TIMEOUT 600)
halvix_add_python_plugin_test(OwnWays COMMAND ${HALVIX_PVPYTHON} --dr "${here}/test_own_ways.py")
halvix_add_python_plugin_test(MovingWork WARNS
  COMMAND "${Python3_EXECUTABLE}" "${here}/test_moving_work.py" ${HALVIX_PVPYTHON} "${compiled}")
if(HALVIX_MPI_LAUNCHER)
  halvix_add_python_plugin_test(OnRanks RANKS 2
    COMMAND ${HALVIX_PVBATCH} --dr "${here}/test_own_ways.py")
endif()

if(TARGET Halvix::Representation)
  set(HALVIX_PLUGIN_DIR "${compiled}")
  halvix_add_python_plugin_test(MovingView SCREEN
    COMMAND ${HALVIX_PVPYTHON} --dr "${here}/test_moving_view.py" ${HALVIX_PVPYTHON})
endif()

# The GUI finds the plugin in a folder, and must draw what it draws with the compiled one.
set(HALVIX_PLUGIN_DIR "${python_plugin}")
if(HALVIX_PARAVIEW)
  foreach(filter IN ITEMS Contour ParticlesToGrid Relaxation Smoother Surfaces)
    halvix_add_test(PythonPlugin.${filter}Gui SCREEN
      COMMAND ${HALVIX_PARAVIEW} --dr "--test-directory=${CMAKE_CURRENT_BINARY_DIR}"
        "--test-script=${PROJECT_SOURCE_DIR}/Testing/ParaView/Gui/${filter}.xml"
        "--test-baseline=${PROJECT_SOURCE_DIR}/Testing/Baseline/${filter}Gui.png"
        --test-threshold=1 --exit)
  endforeach()
endif()
