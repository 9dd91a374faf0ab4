# Turns the manual into ParaView's help, so that the two cannot differ.

find_program(HALVIX_CMARK cmark-gfm)

# Sets `html` and `title` to those of a Markdown page, for a folder that holds all pages and pictures.
function(halvix_render_page page)
  execute_process(COMMAND "${HALVIX_CMARK}" --unsafe --extension table "${page}"
    OUTPUT_VARIABLE body COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "href=\"(docs/)?([a-z-]+)\\.md" "href=\"./\\2.html" body "${body}")
  string(REGEX REPLACE "src=\"[a-z/]*/" "src=\"" body "${body}")
  string(REGEX REPLACE "(alt=\"[^\"]*\") />" "\\1 width=\"600\" />" body "${body}")
  # Links to source files lead nowhere in the help.
  string(REGEX REPLACE "<a href=\"(\\.\\./|[A-Z])[^\"]*\">(<code>)?([^<]*)(</code>)?</a>" "\\3" body "${body}")
  string(REPLACE "<table>" "<table border=\"1\" cellspacing=\"0\" cellpadding=\"4\">" body "${body}")

  string(REGEX MATCHALL "<h[23]>[^<]*" headings "${body}")
  foreach(heading IN LISTS headings)
    string(REGEX REPLACE "^<h.>|[^A-Za-z0-9 -]" "" anchor "${heading}")
    string(REPLACE " " "-" anchor "${anchor}")
    string(TOLOWER "${anchor}" anchor)
    string(REPLACE "${heading}<" "<a name=\"${anchor}\"></a>${heading}<" body "${body}")
  endforeach()

  string(REGEX MATCH "<h1>([^<]*)" ignored "${body}")
  set(title "${CMAKE_MATCH_1}" PARENT_SCOPE)
  set(html
    "<html><head><meta charset=\"utf-8\"><title>${CMAKE_MATCH_1}</title></head><body>${body}</body></html>"
    PARENT_SCOPE)
endfunction()

# The help button opens the page that is named after the filter. That gets the filter's section.
function(halvix_write_filter_pages folder page html)
  string(REGEX MATCHALL "<h2>Halvix [A-Za-z ]*</h2>" headings "${html}")
  foreach(heading IN LISTS headings)
    string(FIND "${html}" "${heading}" start)
    math(EXPR start "${start} + 4")
    string(SUBSTRING "${html}" ${start} -1 section)
    string(FIND "${section}" "<h2>" length)
    string(SUBSTRING "${section}" 0 ${length} section)
    string(REPLACE "href=\"#" "href=\"./${page}.html#" section "${section}")
    string(REGEX REPLACE "</?h2>| " "" filter "${heading}")
    file(WRITE "${folder}/filters.${filter}.html"
      "<html><head><meta charset=\"utf-8\"><title>${filter}</title></head><body>"
      "<p><a href=\"./${page}.html\">The whole page</a> | <a href=\"./recipes.html\">Recipes</a> | "
      "<a href=\"./execution.html\">The properties that all filters share</a></p><h2>${section}</body></html>")
  endforeach()
endfunction()

# Writes the help into `folder`, and sets `result` to the arguments for paraview_add_plugin.
function(halvix_write_help folder result)
  if(NOT HALVIX_CMARK)
    message(STATUS "No cmark-gfm: ParaView's help will list Halvix's properties, and not the manual.")
    return()
  endif()

  # The contents follow the README's list of the manual.
  file(READ "${PROJECT_SOURCE_DIR}/README.md" readme)
  string(REGEX REPLACE "^.*\n## Manual\n" "" manual "${readme}")
  string(REGEX MATCHALL "docs/[a-z-]+\\.md" pages "${manual}")
  list(REMOVE_DUPLICATES pages)
  list(TRANSFORM pages PREPEND "${PROJECT_SOURCE_DIR}/")
  file(GLOB pictures CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/pictures/*.png")
  list(PREPEND pages "${PROJECT_SOURCE_DIR}/README.md")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages} ${pictures})
  file(REMOVE_RECURSE "${folder}")
  file(COPY ${pictures} DESTINATION "${folder}")

  set(contents "<toc>")
  set(ending ">")
  foreach(page IN LISTS pages)
    halvix_render_page("${page}")
    cmake_path(GET page STEM name)
    file(WRITE "${folder}/${name}.html" "${html}")
    halvix_write_filter_pages("${folder}" ${name} "${html}")
    string(APPEND contents "<section title=\"${title}\" ref=\"${name}.html\"${ending}")
    set(ending "/>")
  endforeach()

  set(${result}
    DOCUMENTATION_DIR "${folder}"
    DOCUMENTATION_TOC "${contents}</section></toc>"
    DOCUMENTATION_DEPENDENCIES ${pages} ${pictures}
    PARENT_SCOPE)
endfunction()
