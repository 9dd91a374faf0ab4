set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(baselines "${PROJECT_SOURCE_DIR}/Testing/Baseline")
set(pictures "${CMAKE_CURRENT_BINARY_DIR}/pictures")

function(halvix_add_script name script)
  halvix_add_test(ParaView.${name} ${ARGN} COMMAND ${HALVIX_PVPYTHON} --dr "${here}/${script}")
endfunction()

function(halvix_add_script_on_ranks name script ranks)
  halvix_add_test(ParaView.${name}OnRanks${ranks} RANKS ${ranks} ${ARGN}
    COMMAND ${HALVIX_PVBATCH} --dr "${here}/${script}")
endfunction()

halvix_add_script(Contour test_contour.py)
halvix_add_script(Downstream test_downstream.py WARNS)
halvix_add_script(Fields test_fields.py SCREEN)
halvix_add_script(Labels test_labels.py SCREEN)
halvix_add_script(Lifetime test_lifetime.py WARNS)
halvix_add_script(Manual test_manual.py SCREEN WARNS)
halvix_add_script(Meshes test_meshes.py SCREEN)
halvix_add_script(NoData test_no_data.py)
halvix_add_script(ParticleAnalysis test_particle_analysis.py)
halvix_add_script(Particles test_particles.py)
halvix_add_script(Pipelines test_pipelines.py)
halvix_add_script(Recipes test_recipes.py SCREEN)
halvix_add_script(Relaxation test_relaxation.py)
halvix_add_script(SavedWork test_saved_work.py WARNS)
halvix_add_script(Scans test_scans.py)
halvix_add_script(Smoother test_smoother.py)
halvix_add_script(Surfaces test_surfaces.py SCREEN)
halvix_add_script(Warnings test_warnings.py)

halvix_add_test(ParaView.ContourPicture SCREEN
  COMMAND ${HALVIX_PVPYTHON} --dr "${here}/test_contour_picture.py"
    "${baselines}/Contour.png" "${CMAKE_CURRENT_BINARY_DIR}/Contour.png")
halvix_add_test(ParaView.Pictures SCREEN
  COMMAND ${HALVIX_PVPYTHON} --dr "${here}/test_example_picture.py"
    "${pictures}" gyroid denoise_scan fill_holes splash)
halvix_add_test(ParaView.TwoMaterials SCREEN
  COMMAND ${HALVIX_PVPYTHON} --dr "${here}/test_example_picture.py" "${pictures}" two_materials)

if(HALVIX_PARAVIEW)
  foreach(filter IN ITEMS
      Clusters Conductivity Contour GhostExchange Gradient Holes Labels Neighbors ParticleGhosts
      ParticlesToGrid Relaxation Scans Smoother Surfaces)
    # The tests of ghosts leave their periodic Box at the bounds, and that of scans replaces normals.
    set(warns)
    if(filter MATCHES "Ghost|Scans")
      set(warns WARNS)
    endif()
    halvix_add_test(ParaView.${filter}Gui SCREEN ${warns}
      COMMAND ${HALVIX_PARAVIEW} --dr "--test-directory=${CMAKE_CURRENT_BINARY_DIR}"
        "--test-script=${here}/Gui/${filter}.xml" "--test-baseline=${baselines}/${filter}Gui.png"
        --test-threshold=1 --exit)
  endforeach()
endif()

set(server ${HALVIX_PVSERVER})
if(HALVIX_MPI_LAUNCHER)
  list(PREPEND server "${HALVIX_MPI_LAUNCHER}" -n 2)
  halvix_add_script_on_ranks(Contour test_contour_on_ranks.py 3)
  halvix_add_script_on_ranks(Fields test_fields.py 3)
  halvix_add_script_on_ranks(Labels test_labels.py 3)
  halvix_add_script_on_ranks(Meshes test_meshes.py 3)
  halvix_add_script_on_ranks(ParticleAnalysis test_particle_analysis.py 4)
  halvix_add_script_on_ranks(Particles test_particles.py 3)
  halvix_add_script_on_ranks(Relaxation test_relaxation_on_ranks.py 4)
  halvix_add_script_on_ranks(SavedWork test_saved_work.py 2 WARNS)
  halvix_add_script_on_ranks(Scans test_scans.py 3)
  halvix_add_script_on_ranks(Smoother test_smoother.py 4)
  halvix_add_script_on_ranks(Surfaces test_surfaces.py 3)
  halvix_add_test(ParaView.SplashOnRanks SCREEN RANKS 4
    COMMAND ${HALVIX_PVBATCH} --dr "${here}/test_example_picture.py"
      "${pictures}-on-ranks" splash)
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
halvix_add_test(ParaView.OnServer WARNS
  COMMAND ${Python3_EXECUTABLE} "${here}/with_server.py" ${server} --
    ${HALVIX_PVPYTHON} --dr "${here}/test_on_server.py")

if(TARGET Halvix::Representation)
  halvix_add_script(Drawing test_drawing.py SCREEN)
  if(HALVIX_MPI_LAUNCHER)
    halvix_add_script_on_ranks(Drawing test_drawing.py 2 SCREEN)
  endif()
  halvix_add_test(ParaView.DrawingOnServer SCREEN
    COMMAND ${Python3_EXECUTABLE} "${here}/with_server.py" ${server} --
      ${HALVIX_PVPYTHON} --dr "${here}/test_drawing.py")
endif()
