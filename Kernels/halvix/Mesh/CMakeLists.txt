halvix_kernel_sources(
  SOURCES
    Cells.cxx)
