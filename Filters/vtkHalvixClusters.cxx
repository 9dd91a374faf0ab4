// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixClusters.h"

#include "Common/Pipeline.h"
#include "Particles/InPlace.h"

#include "halvix/Particles/ParticleClusters.h"

#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkTable.h>

using namespace halvix;
using namespace halvix::filters;

constexpr const char* clusterIdName = "ClusterId";

struct vtkHalvixClusters::vtkInternals
{
  ParticleClusters Kernels;
};

vtkStandardNewMacro(vtkHalvixClusters);

vtkHalvixClusters::vtkHalvixClusters()
  : Internals(std::make_unique<vtkInternals>())
{
}

vtkHalvixClusters::~vtkHalvixClusters() = default;

void vtkHalvixClusters::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "LinkingLength: " << this->LinkingLength << "\n";
  os << indent << "MinimumSize: " << this->MinimumSize << "\n";
  os << indent << "RemoveSmall: " << this->RemoveSmall << "\n";
}

int vtkHalvixClusters::RequestDataObject(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  return this->RemoveSmall
    ? SetOutputDataObject(polyDataTypeFor(vtkDataObject::GetData(inputVector[0])),
        outputVector->GetInformationObject(0), true)
    : this->Superclass::RequestDataObject(request, inputVector, outputVector);
}

int vtkHalvixClusters::RequestInformation(vtkInformation* /*request*/,
  vtkInformationVector** /*inputVector*/, vtkInformationVector* outputVector)
{
  announceScalars(*outputVector->GetInformationObject(0), clusterIdName, VTK_LONG_LONG);
  return 1;
}

void vtkHalvixClusters::Execute(vtkHalvixUpdate& update)
{
  ParticlesInPlace particles(update, ArrayChoice::ifSet(*this, MASS_ARRAY));
  const ClusterResult result = particles.run(this->Internals->Kernels,
    ClusterParameters{
      this->GetDomain(), this->LinkingLength, this->MinimumSize, particles.property },
    this->LinkingLength);
  particles.fillOutput({ { clusterIdName, result.ids }, { "ClusterSize", result.sizes } },
    { "LinkingLength", result.linkingLength }, this->RemoveSmall ? &result.ids : nullptr);
  if (this->RemoveSmall && this->MinimumSize == 1)
  {
    update.warnOnFirstRank({ "RemoveSmall has no effect. To use it, set MinimumSize above 1." });
  }

  vtkTable& table = *vtkTable::GetData(this->GetOutputInformation(1));
  table.AddColumn(tabulatedArray(result.masses.size, clusterIdName, [](Index id) { return id; }));
  table.AddColumn(adopt(result.clusterSizes, 1, "Size"));
  table.AddColumn(adopt(result.masses, 1, "Mass"));
  table.AddColumn(adopt(result.centers, 3, "Center"));
}
