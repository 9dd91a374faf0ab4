// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixGradient.h"

#include "Common/Grids.h"
#include "Common/MeshFields.h"
#include "Common/NoData.h"
#include "Gradient/Steps.h"

#include <vtkDataSet.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <set>

using namespace halvix;
using namespace halvix::filters;

namespace
{

constexpr std::array defaultDerivativeNames{ "Gradient", "Divergence", "Vorticity", "Q Criterion" };

/// Takes out what the array cannot give, and warns of that. All ranks must call this.
void keepPossible(vtkHalvixUpdate& update, const std::vector<Block>& blocks, DerivativeNames& names)
{
  const bool lacksVectors = update.ranks.any(std::any_of(blocks.begin(), blocks.end(),
    [](const Block& block) { return block.array->GetNumberOfComponents() != 3; }));
  std::set<std::string> distinct;
  for (const std::string& name : names)
  {
    if (!name.empty() && !distinct.insert(name).second)
    {
      throw BadInput(text("Two results have the name \"", name, "\". Give each its own."));
    }
  }
  if (distinct.empty())
  {
    update.warnOnFirstRank({ "Nothing is computed. To get a result, turn ComputeGradient on." });
  }
  else if (lacksVectors && distinct.size() > (names[0].empty() ? 0U : 1U))
  {
    names = { names[0] };
    update.warnOnFirstRank(
      { "The divergence, the vorticity and the Q-criterion are left out, since they need an array "
        "with 3 components. Set ScalarArray to a vector." });
  }
}

void warnOfReplacedDerivatives(
  vtkHalvixUpdate& update, const std::vector<Block>& blocks, const DerivativeNames& names)
{
  for (const bool onCells : { false, true })
  {
    std::vector<const char*> made;
    const bool isMadeThere = std::any_of(
      blocks.begin(), blocks.end(), [&](const Block& block) { return block.onCells == onCells; });
    for (const std::string& name : names)
    {
      made.insert(made.end(), isMadeThere && !name.empty() ? 1 : 0, name.c_str());
    }
    update.warnOfReplacing(made, onCells ? vtkDataObject::CELL : vtkDataObject::POINT);
  }
}

} // namespace

struct vtkHalvixGradient::vtkInternals
{
  DerivativeNames Names;
  Gradient Kernels;
  MeshFields Meshes;
};

vtkStandardNewMacro(vtkHalvixGradient);

vtkHalvixGradient::vtkHalvixGradient()
  : Internals(std::make_unique<vtkInternals>())
{
  std::copy(
    defaultDerivativeNames.begin(), defaultDerivativeNames.end(), this->Internals->Names.begin());
  this->vtkAlgorithm::SetInputArrayToProcess(
    0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS, vtkDataSetAttributes::SCALARS);
}

vtkHalvixGradient::~vtkHalvixGradient() = default;

void vtkHalvixGradient::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "ComputeGradient: " << this->ComputeGradient << "\n";
  os << indent << "ComputeDivergence: " << this->ComputeDivergence << "\n";
  os << indent << "ComputeVorticity: " << this->ComputeVorticity << "\n";
  os << indent << "ComputeQCriterion: " << this->ComputeQCriterion << "\n";
  os << indent << "ResultArrayName: " << this->GetResultArrayName() << "\n";
  os << indent << "DivergenceArrayName: " << this->GetDivergenceArrayName() << "\n";
  os << indent << "VorticityArrayName: " << this->GetVorticityArrayName() << "\n";
  os << indent << "QCriterionArrayName: " << this->GetQCriterionArrayName() << "\n";
  os << indent << "UseMissingValue: " << this->UseMissingValue << "\n";
  os << indent << "MissingValue: " << this->MissingValue << "\n";
}

void vtkHalvixGradient::SetName(int array, const char* name)
{
  this->SetProperty(this->Internals->Names[array],
    std::string(name && *name ? name : defaultDerivativeNames[array]));
}

const char* vtkHalvixGradient::GetName(int array) const
{
  return this->Internals->Names[array].c_str();
}

vtkDataSet* vtkHalvixGradient::GetOutput()
{
  return vtkDataSet::SafeDownCast(this->GetOutputDataObject(0));
}

int vtkHalvixGradient::RequestDataObject(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  return ProvideOutput(outputVector, vtkDataObject::GetData(inputVector[0]), VTK_UNSTRUCTURED_GRID);
}

int vtkHalvixGradient::RequestUpdateExtent(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  vtkInformation* const input = inputVector[0]->GetInformationObject(0);
  vtkInformation* const asked = outputVector->GetInformationObject(0);
  if (!input)
  {
    return 1;
  }
  // Differences reach one layer beyond what was asked for. The ranks of a mesh exchange sums.
  vtkDataObject* const data = vtkDataObject::GetData(input);
  const bool isMesh = data && (data->IsA("vtkUnstructuredGrid") || data->IsA("vtkPolyData"));
  if (asked->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()) > 1 &&
    !(isMesh && ControllerCommunicator(this->GetController()).size() > 1))
  {
    input->Set(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(),
      asked->Get(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS()) + 1);
  }
  if (input->Has(Pipeline::WHOLE_EXTENT()) && asked->Has(Pipeline::UPDATE_EXTENT()))
  {
    const std::optional<Extent> whole = extentFrom(input->Get(Pipeline::WHOLE_EXTENT()));
    if (std::optional<Extent> part = extentFrom(asked->Get(Pipeline::UPDATE_EXTENT()));
        part && whole)
    {
      for (int axis = 0; axis < 3; ++axis)
      {
        part = part->between(axis, part->first[axis] - 1, part->end(axis) + 1);
      }
      input->Set(Pipeline::UPDATE_EXTENT(), toVtkExtent(overlap(*part, *whole)).data(), 6);
    }
  }
  return 1;
}

void vtkHalvixGradient::Execute(vtkHalvixUpdate& update)
{
  const std::optional<double> missingValue =
    this->UseMissingValue ? std::optional(this->MissingValue) : std::nullopt;
  ArrayChoice choice(*this, 0);
  avoidConvertedArray(update, choice, missingValue);
  std::vector<Block> blocks = findBlocks(update, choice, "ScalarArray");
  DerivativeNames names = this->Internals->Names;
  const std::array isWanted{ this->ComputeGradient, this->ComputeDivergence, this->ComputeVorticity,
    this->ComputeQCriterion };
  for (std::size_t index = 0; index < names.size(); ++index)
  {
    names[index] = isWanted[index] ? names[index] : "";
  }
  keepPossible(update, blocks, names);
  warnOfReplacedDerivatives(update, blocks, names);
  findMarkers(update, blocks, missingValue);

  const std::vector<Block> grids =
    takeBlocks(blocks, [](const Block& block) { return extentOf(*block.dataset).has_value(); });
  MeshFields& meshes = this->Internals->Meshes;
  meshes.read(update, blocks, std::nullopt);
  Held held;
  const GradientResult result = this->Internals->Kernels.run(meshes.executionFor(update),
    mapped(grids, [&](const Block& block) { return gridFieldOf(block, held); }), meshes.fields,
    { !names[0].empty(), !names[1].empty(), !names[2].empty(), !names[3].empty() });
  update.report = result.report;

  std::vector<vtkSmartPointer<vtkDataObject>> outputs(leavesOf(update.input).size());
  for (std::size_t index = 0; index < grids.size(); ++index)
  {
    outputs[grids[index].leaf] = withDerivatives(grids[index], result.ofGrids[index], names);
  }
  for (std::size_t index = 0; index < meshes.blocks.size(); ++index)
  {
    outputs[meshes.blocks[index].leaf] =
      withDerivatives(meshes.blocks[index], result.ofMeshes[index], names);
  }
  for (const Block& block : blocks)
  {
    outputs[block.leaf] = differentiateWithVtk(update, block, names);
  }
  if (!blocks.empty())
  {
    update.report.summary = grids.empty() && meshes.blocks.empty()
      ? "VTK (vtkGradientFilter)"
      : text(update.report.summary, "; ", blocks.size(), " of ", outputs.size(), " blocks by VTK");
  }
  fillOutput(update.input, *update.output,
    [&](vtkDataObject& leaf, std::size_t index)
    {
      auto output = outputs[index] ? outputs[index] : shallowCopyOf(leaf);
      labelWithBackend(*output, update.report.summary);
      return output;
    });
  if (!update.execution.keepOnDevice)
  {
    meshes.clear();
  }
}

void vtkHalvixGradient::ListDependentValues(std::vector<vtkHalvixDependentValue>& values)
{
  values.push_back(missingValueOf(this->MissingValue, this->UseMissingValue));
}
