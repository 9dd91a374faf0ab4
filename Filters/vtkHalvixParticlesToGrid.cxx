#include "vtkHalvixParticlesToGrid.h"

#include "Particles/GridForecast.h"
#include "Particles/Gridder.h"

#include <vtkAlgorithmOutput.h>
#include <vtkExecutive.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>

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
  // The grid's shape and type follow the particles, so those are read now. That takes all ranks,
  // which only ParaView is known to bring here together.
  halvix::filters::Ranks ranks(this->GetController());
  const bool allAreHere = ranks.size() == 1 || this->IsInParaView();
  const auto forecast = [&]
  {
    vtkInformation* const input = inputVector[0]->GetInformationObject(0);
    this->RequestOwnPieceOfWhole(allAreHere ? input : nullptr);
    if (allAreHere && input &&
      !this->GetInputExecutive(0, 0)->Update(this->GetInputConnection(0, 0)->GetIndex()))
    {
      throw halvix::Error("A filter upstream has failed.");
    }
    halvix::filters::GridForecast grid(this->GetParameters(),
      halvix::filters::ArrayChoice::ifMade(*this, MASS_ARRAY), this->GetPresentInput(),
      allAreHere ? &ranks : nullptr);
    grid.hasDoubleDensity |= this->Internals->Gridder.outgrewFloat();
    grid.announce(*outputVector->GetInformationObject(0));
  };
  halvix::filters::Ranks alone(nullptr);
  return !(allAreHere ? ranks : alone).together(forecast);
}

halvix::GridParameters vtkHalvixParticlesToGrid::GetParameters() const
{
  halvix::GridParameters parameters;
  parameters.dimensions = { this->Dimensions[0], this->Dimensions[1], this->Dimensions[2] };
  parameters.domain = this->GetDomain();
  if (std::optional<halvix::Box>& box = parameters.domain.box)
  {
    // ParaView fills Box with the particles' bounds, rounding and all.
    box = halvix::flattened(*box, 0);
  }
  parameters.radius = this->Radius;
  return parameters;
}

void vtkHalvixParticlesToGrid::Execute(vtkHalvixUpdate& update)
{
  this->Internals->Gridder.run(update, this->GetParameters(),
    halvix::filters::ArrayChoice::ifMade(*this, MASS_ARRAY),
    this->AllArrays ? std::nullopt : std::optional(this->Arrays));
}

void vtkHalvixParticlesToGrid::ListDependentValues(std::vector<vtkHalvixDependentValue>& values)
{
  this->Superclass::ListDependentValues(values);
  values.push_back(halvix::filters::listOfArrays("Arrays", this->Arrays, this->AllArrays));
}
