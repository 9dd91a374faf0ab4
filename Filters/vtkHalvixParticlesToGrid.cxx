#include "vtkHalvixParticlesToGrid.h"

#include "Particles/Gridder.h"

#include <vtkAlgorithmOutput.h>
#include <vtkExecutive.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

struct vtkHalvixParticlesToGrid::vtkInternals
{
  halvix::filters::Gridder Gridder;
};

vtkStandardNewMacro(vtkHalvixParticlesToGrid);

vtkHalvixParticlesToGrid::vtkHalvixParticlesToGrid()
  : Internals(std::make_unique<vtkInternals>())
{
}

vtkHalvixParticlesToGrid::~vtkHalvixParticlesToGrid() = default;

void vtkHalvixParticlesToGrid::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  PrintList(os, indent, "Dimensions", this->Dimensions);
  os << indent << "Radius: " << this->Radius << "\n";
  os << indent << "AllArrays: " << this->AllArrays << "\n";
  PrintList(os, indent, "Arrays", this->Arrays);
}

vtkImageData* vtkHalvixParticlesToGrid::GetOutput()
{
  return vtkImageData::SafeDownCast(this->GetOutputDataObject(0));
}

int vtkHalvixParticlesToGrid::FillOutputPortInformation(int /*port*/, vtkInformation* information)
{
  information->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkImageData");
  return 1;
}

int vtkHalvixParticlesToGrid::RequestInformation(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  this->Superclass::RequestInformation(request, inputVector, outputVector);
  // The grid's shape and type follow the particles, so those are read now. But ranks may not all be
  // here, and of a series it is not yet known which step is wanted.
  const bool isAlone = halvix::filters::Ranks(this->GetController()).size() == 1;
  vtkInformation* const input = inputVector[0]->GetInformationObject(0);
  if (isAlone && input && input->Length(vtkStreamingDemandDrivenPipeline::TIME_STEPS()) <= 1)
  {
    this->RequestOwnPieceOfWhole(input);
    if (!this->GetInputExecutive(0, 0)->Update(this->GetInputConnection(0, 0)->GetIndex()))
    {
      return 0;
    }
  }
  halvix::filters::Gridder::announce(this->GetParameters(), halvix::filters::presentInputOf(*this),
    isAlone, *outputVector->GetInformationObject(0));
  return 1;
}

halvix::GridParameters vtkHalvixParticlesToGrid::GetParameters() const
{
  halvix::GridParameters parameters;
  parameters.dimensions = { this->Dimensions[0], this->Dimensions[1], this->Dimensions[2] };
  parameters.domain = this->GetDomain();
  parameters.radius = this->Radius;
  return parameters;
}

void vtkHalvixParticlesToGrid::Execute(vtkHalvixUpdate& update)
{
  this->Internals->Gridder.run(update, this->GetParameters(),
    halvix::filters::ArrayChoice::ifMade(*this, MASS_ARRAY),
    this->AllArrays ? std::nullopt : std::optional(this->Arrays));
}
