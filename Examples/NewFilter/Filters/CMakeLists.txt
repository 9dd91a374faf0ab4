# SPDX-License-Identifier: BSD-3-Clause
vtk_module_add_module(NewFilter::Filters CLASSES vtkNormalize)
vtk_module_link(NewFilter::Filters PRIVATE Normalize)
halvix_set_up_target(NewFilter::Filters)
