set(filters Clusters Contour Decimate Denoise EffectiveConductivity FieldRelaxation FillHoles
  GhostExchange Gradient LabelSurfaces Neighbors Outliers ParticleGhosts ParticlesToGrid
  PointNormals PointSmoother SmoothSurface SurfaceParts)

# A base proxy would put the shared properties first in each panel, so they are spliced in instead.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  Execution.xml ParticleDomain.xml SurfaceInput.xml)
file(READ Execution.xml EXECUTION_PROPERTIES)
file(READ ParticleDomain.xml DOMAIN_PROPERTIES)
file(READ SurfaceInput.xml SURFACE_INPUT)
set(xml_files)
foreach(filter IN LISTS filters)
  configure_file(${filter}.xml ${filter}.xml @ONLY)
  list(APPEND xml_files "${CMAKE_CURRENT_BINARY_DIR}/${filter}.xml")
endforeach()

set(modules Halvix::Filters Halvix::Domains)
set(module_files "${CMAKE_CURRENT_SOURCE_DIR}/Domains/vtk.module")
if(HALVIX_WITH_RENDERING AND TARGET ParaView::RemotingViews)
  list(APPEND modules Halvix::Representation)
  list(APPEND module_files "${CMAKE_CURRENT_SOURCE_DIR}/Representation/vtk.module")
  list(APPEND xml_files "${CMAKE_CURRENT_SOURCE_DIR}/Representation/Representation.xml")
endif()

# A ParaView without Qt, as on most clusters, has no use for icons and help.
set(gui_arguments)
if(PARAVIEW_USE_QT)
  include(HalvixHelp)
  halvix_write_help("${CMAKE_CURRENT_BINARY_DIR}/manual" gui_arguments)
  list(APPEND gui_arguments UI_RESOURCES Icons/HalvixIcons.qrc)
endif()

paraview_add_plugin(Halvix
  VERSION "${PROJECT_VERSION}"
  REQUIRED_ON_CLIENT
  REQUIRED_ON_SERVER
  MODULES ${modules}
  MODULE_FILES ${module_files}
  SERVER_MANAGER_XML ${xml_files}
  ${gui_arguments})
