// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixParticleFilter.h"

#include "Common/DependentValues.h"

#include "halvix/Particles/Particles.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkStreamingDemandDrivenPipeline.h>

void vtkHalvixParticleFilter::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "UseBox: " << this->UseBox << "\n";
  PrintList(os, indent, "Box", this->Box);
  PrintList(os, indent, "Periodic", this->Periodic);
  PrintList(os, indent, "Tilt", this->Tilt);
}

int vtkHalvixParticleFilter::RequestInformation(vtkInformation* /*request*/,
  vtkInformationVector** /*inputVector*/, vtkInformationVector* outputVector)
{
  vtkInformation* information = outputVector->GetInformationObject(0);
  information->Set(CAN_HANDLE_PIECE_REQUEST(), 1);
  information->Remove(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT());
  return 1;
}

int vtkHalvixParticleFilter::RequestUpdateExtent(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* /*outputVector*/)
{
  if (vtkInformation* information = inputVector[0]->GetInformationObject(0))
  {
    this->RequestOwnPieceOfWhole(information);
    information->Set(vtkStreamingDemandDrivenPipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), 0);
  }
  return 1;
}

halvix::ParticleDomain vtkHalvixParticleFilter::GetDomain() const
{
  halvix::ParticleDomain domain;
  if (this->UseBox)
  {
    domain.box = { { this->Box[0], this->Box[2], this->Box[4] },
      { this->Box[1], this->Box[3], this->Box[5] } };
    domain.tilt = this->Tilt;
  }
  domain.periodic = { this->Periodic[0] != 0, this->Periodic[1] != 0, this->Periodic[2] != 0 };
  return domain;
}

void vtkHalvixParticleFilter::ListDependentValues(std::vector<vtkHalvixDependentValue>& values)
{
  std::string faces;
  for (const double face : this->Box)
  {
    faces += halvix::text(faces.empty() ? "" : ", ", face);
  }
  // ParaView starts with a box that is inside out.
  values.push_back({ "Box", this->BoxWasGiven && this->Box[0] <= this->Box[1] ? faces : "",
    this->UseBox, "turn UseBox on" });
  values.push_back({ "Tilt",
    this->Tilt == halvix::Point{}
      ? ""
      : halvix::text(this->Tilt[0], ", ", this->Tilt[1], ", ", this->Tilt[2]),
    this->UseBox, "turn UseBox on" });
}
