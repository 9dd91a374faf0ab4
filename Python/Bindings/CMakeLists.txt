if(SKBUILD_SABI_COMPONENT)
  set(abi STABLE_ABI)
endif()
nanobind_add_module(HalvixPythonCore NB_SUPPRESS_WARNINGS NOMINSIZE NB_DOMAIN halvix ${abi})
halvix_sources_together(HalvixPythonCore All FieldFamily.cxx HostSteps.cxx Module.cxx
  ParticleFamily.cxx ScanFamily.cxx SurfaceFamily.cxx Views.cxx)
halvix_warn(HalvixPythonCore)
target_link_libraries(HalvixPythonCore PRIVATE Halvix::Kernels)
target_compile_options(HalvixPythonCore PRIVATE -ffp-contract=off)
target_link_options(HalvixPythonCore PRIVATE LINKER:--exclude-libs,ALL)

file(RELATIVE_PATH libraries "/${destination}/halvix" "/${CMAKE_INSTALL_LIBDIR}")
set_target_properties(HalvixPythonCore PROPERTIES
  OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY "${root}/halvix"
  INSTALL_RPATH "$ORIGIN/${libraries}")
install(TARGETS HalvixPythonCore LIBRARY DESTINATION "${destination}/halvix" COMPONENT python)
