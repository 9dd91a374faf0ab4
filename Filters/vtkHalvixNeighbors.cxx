// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixNeighbors.h"

#include "Common/Pipeline.h"
#include "Particles/InPlace.h"

#include "halvix/Particles/ParticleNeighbors.h"

#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkTable.h>

using namespace halvix;
using namespace halvix::filters;

constexpr const char* neighborCountName = "NeighborCount";

struct vtkHalvixNeighbors::vtkInternals
{
  ParticleNeighbors Kernels;
};

vtkStandardNewMacro(vtkHalvixNeighbors);

vtkHalvixNeighbors::vtkHalvixNeighbors()
  : Internals(std::make_unique<vtkInternals>())
{
}

vtkHalvixNeighbors::~vtkHalvixNeighbors() = default;

void vtkHalvixNeighbors::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Radius: " << this->Radius << "\n";
  os << indent << "Nearest: " << this->Nearest << "\n";
  os << indent << "Bins: " << this->Bins << "\n";
}

int vtkHalvixNeighbors::RequestInformation(vtkInformation* /*request*/,
  vtkInformationVector** /*inputVector*/, vtkInformationVector* outputVector)
{
  announceScalars(*outputVector->GetInformationObject(0), neighborCountName, VTK_LONG_LONG);
  return 1;
}

void vtkHalvixNeighbors::Execute(vtkHalvixUpdate& update)
{
  ParticlesInPlace particles(update, std::nullopt);
  const NeighborResult result = particles.run(this->Internals->Kernels,
    NeighborParameters{ this->GetDomain(), this->Radius, this->Nearest, this->Bins }, this->Radius);
  std::vector<ParticlesInPlace::Named> arrays{ { neighborCountName, result.counts },
    { "NumberDensity", result.densities } };
  if (this->Nearest > 0)
  {
    arrays.push_back({ "NeighborDistance", result.distances });
  }
  particles.fillOutput(arrays, { "Radius", result.radius });

  const auto addColumn = [&, &table = *vtkTable::GetData(this->GetOutputInformation(1))](
                           const char* name, const auto& values)
  {
    const auto rows = static_cast<Index>(update.ranks.rank() == 0 ? values.size() : 0);
    table.AddColumn(tabulatedArray(rows, name, [&](Index row) { return values[row]; }));
  };
  addColumn("R", result.centers);
  addColumn("Pairs", result.pairs);
  addColumn("G", result.distribution);
}
