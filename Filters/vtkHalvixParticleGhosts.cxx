// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixParticleGhosts.h"

#include "Particles/GhostMaker.h"

#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>

#include "halvix/Core/Choices.h"

struct vtkHalvixParticleGhosts::vtkInternals
{
  halvix::filters::GhostMaker Maker;
};

vtkStandardNewMacro(vtkHalvixParticleGhosts);

vtkHalvixParticleGhosts::vtkHalvixParticleGhosts()
  : Internals(std::make_unique<vtkInternals>())
{
}

vtkHalvixParticleGhosts::~vtkHalvixParticleGhosts() = default;

void vtkHalvixParticleGhosts::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "GhostWidth: " << this->GhostWidth << "\n";
  os << indent << "Decomposition: " << this->Decomposition << "\n";
  os << indent << "BlocksPerProcess: " << this->BlocksPerProcess << "\n";
  os << indent << "OutsideParticles: " << this->OutsideParticles << "\n";
  os << indent << "AllArrays: " << this->AllArrays << "\n";
  PrintList(os, indent, "GhostArrays", this->GhostArrays);
}

vtkPolyData* vtkHalvixParticleGhosts::GetOutput()
{
  return vtkPolyData::SafeDownCast(this->GetOutputDataObject(0));
}

int vtkHalvixParticleGhosts::RequestDataObject(vtkInformation* /*request*/,
  vtkInformationVector** /*inputVector*/, vtkInformationVector* outputVector)
{
  return SetOutputDataObject(this->BlocksPerProcess > 1 ? VTK_PARTITIONED_DATA_SET : VTK_POLY_DATA,
    outputVector->GetInformationObject(0), true);
}

void vtkHalvixParticleGhosts::Execute(vtkHalvixUpdate& update)
{
  using Distribution = halvix::ParticleDistribution;
  static_assert(static_cast<int>(Distribution::Decomposition::Uniform) == UNIFORM);
  static_assert(static_cast<int>(Distribution::Outside::Error) == OUTSIDE_ERROR);
  halvix::requireChoice("Decomposition", this->Decomposition, { "Balanced", "Uniform" });
  halvix::GhostParameters parameters;
  parameters.width = this->GhostWidth;
  Distribution& distribution = parameters.distribution;
  distribution.domain = this->GetDomain();
  distribution.decomposition = static_cast<Distribution::Decomposition>(this->Decomposition);
  distribution.blocksPerProcess = this->BlocksPerProcess;
  distribution.outside = static_cast<Distribution::Outside>(this->OutsideParticles);
  update.leaveLaterPiecesEmpty();
  this->Internals->Maker.run(
    update, parameters, this->AllArrays ? std::nullopt : std::optional(this->GhostArrays));
}

void vtkHalvixParticleGhosts::ListDependentValues(std::vector<vtkHalvixDependentValue>& values)
{
  this->Superclass::ListDependentValues(values);
  values.push_back(
    halvix::filters::listOfArrays("GhostArrays", this->GhostArrays, this->AllArrays));
  const char* const outside = this->OutsideParticles == OUTSIDE_ERROR ? "Error" : "Remove";
  values.push_back({ "OutsideParticles", this->OutsideParticles == OUTSIDE_KEEP ? "" : outside,
    this->GetUseBox(), "turn UseBox on" });
}
