# SPDX-License-Identifier: BSD-3-Clause
"""What CMake fills in."""

VERSION = "@PROJECT_VERSION@"

# The version of the VTK that the vtkHalvix classes were built on. Empty if there are none.
CLASSES_VTK = "@HALVIX_CLASSES_VTK@"

PROGRAMS_FROM_PACKAGE = "@HALVIX_PROGRAMS_FROM_PACKAGE@"
