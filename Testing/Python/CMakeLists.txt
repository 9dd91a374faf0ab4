set(HALVIX_TEST_PYTHON "" CACHE FILEPATH
  "A Python of the package's version, with Testing/Python/requirements.txt installed")
if(HALVIX_TEST_PYTHON)
  halvix_add_test(Python.Functions
    COMMAND "${HALVIX_TEST_PYTHON}" -m pytest "${CMAKE_CURRENT_SOURCE_DIR}")
endif()
