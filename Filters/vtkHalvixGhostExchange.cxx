// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixGhostExchange.h"

#include "Particles/Exchanger.h"

#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>

#include "halvix/Core/Choices.h"

struct vtkHalvixGhostExchange::vtkInternals
{
  halvix::filters::Exchanger Exchanger;
};

vtkStandardNewMacro(vtkHalvixGhostExchange);

vtkHalvixGhostExchange::vtkHalvixGhostExchange()
  : Internals(std::make_unique<vtkInternals>())
{
}

vtkHalvixGhostExchange::~vtkHalvixGhostExchange() = default;

void vtkHalvixGhostExchange::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "AllArrays: " << this->AllArrays << "\n";
  PrintList(os, indent, "Arrays", this->Arrays);
  os << indent << "Operation: " << this->Operation << "\n";
  os << indent << "RemoveGhosts: " << this->RemoveGhosts << "\n";
}

vtkPolyData* vtkHalvixGhostExchange::GetOutput()
{
  return vtkPolyData::SafeDownCast(this->GetOutputDataObject(0));
}

int vtkHalvixGhostExchange::RequestDataObject(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  vtkDataObject* input = vtkDataObject::GetData(inputVector[0]);
  const bool keepsType = !this->RemoveGhosts && vtkDataSet::SafeDownCast(input);
  vtkInformation* output = outputVector->GetInformationObject(0);
  return keepsType ? halvix::filters::provideOutputLike(*input, output)
                   : SetOutputDataObject(halvix::filters::polyDataTypeFor(input), output, true);
}

int vtkHalvixGhostExchange::RequestUpdateExtent(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* /*outputVector*/)
{
  this->RequestOwnPieceOfWhole(inputVector[0]->GetInformationObject(0));
  return 1;
}

void vtkHalvixGhostExchange::Execute(vtkHalvixUpdate& update)
{
  using halvix::Merge;
  halvix::requireChoice("Operation", this->Operation, { "Refresh", "Sum", "Minimum", "Maximum" });
  constexpr std::array<std::optional<Merge>, MAXIMUM + 1> merges{ std::nullopt, Merge::Sum,
    Merge::Minimum, Merge::Maximum };
  update.leaveLaterPiecesEmpty();
  this->Internals->Exchanger.run(update,
    this->AllArrays ? std::nullopt : std::optional(this->Arrays), merges[this->Operation],
    this->RemoveGhosts);
}

void vtkHalvixGhostExchange::ListDependentValues(std::vector<vtkHalvixDependentValue>& values)
{
  values.push_back(halvix::filters::listOfArrays("Arrays", this->Arrays, this->AllArrays));
}
