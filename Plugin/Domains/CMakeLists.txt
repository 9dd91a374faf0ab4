vtk_module_add_module(Halvix::Domains
  CLASSES
    vtkSMHalvixBoxDomain
    vtkSMHalvixFilterProxy
    vtkSMHalvixIsovalueDomain
    vtkSMHalvixScalarsDomain
    vtkSMHalvixWidthDomain)
