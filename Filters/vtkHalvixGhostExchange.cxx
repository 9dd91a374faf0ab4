// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixGhostExchange.h"

#include "Common/Grids.h"
#include "Common/Update.h"
#include "Particles/Steps.h"

#include "halvix/Core/Choices.h"
#include "halvix/Particles/GhostExchange.h"

#include <vtkCellData.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

#include <algorithm>

using namespace halvix;
using namespace halvix::filters;

namespace
{

[[noreturn]] void refuseWithout(const char* name)
{
  throw BadInput(text("The input has no point array \"", name,
    "\". Put Halvix Particle Ghosts before this filter, and keep the arrays that it adds."));
}

/// Returns an owner or image array's values as T. File I/O may have changed the array's type.
template <class T>
const T* linksOf(vtkDataSet& dataset, const char* name, int components, Held& held)
{
  vtkSmartPointer<vtkDataArray> array = dataset.GetPointData()->GetArray(name);
  if (!array || array->GetNumberOfComponents() != components)
  {
    refuseWithout(name);
  }
  requireTuples(*array, dataset.GetNumberOfPoints(), "points");
  ArrayView view = hold(viewValues(*array), held);
  if (view.type != scalarTypeOf<T>())
  {
    const vtkNew<vtkAOSDataArrayTemplate<T>> converted;
    converted->DeepCopy(array);
    view = hold(viewValues(*converted), held);
  }
  return static_cast<const T*>(view.data);
}

LinkedParticles linkedParticlesOf(vtkDataSet& dataset, Held& held)
{
  const Index count = dataset.GetNumberOfPoints();
  LinkedParticles block;
  if (count > 0)
  {
    block.ownerBlocks = linksOf<std::int32_t>(dataset, ownerBlockName, 1, held);
    block.ownerIndices = linksOf<Index>(dataset, ownerIndexName, 1, held);
    block.images = linksOf<std::int32_t>(dataset, periodicImageName, 3, held);
    const std::uint8_t* const flags = ghostFlagsOf(dataset, false, count, held);
    if (!flags)
    {
      refuseWithout(vtkDataSetAttributes::GhostArrayName());
    }
    // Only trailing ghosts are counted. GhostExchange detects misplaced points by their owners.
    const auto isOwned = [](std::uint8_t flag)
    { return (flag & vtkDataSetAttributes::DUPLICATEPOINT) == 0; };
    const auto last = std::make_reverse_iterator(flags + count);
    block.ghosts = std::find_if(last, last + count, isOwned) - last;
    block.owned = count - block.ghosts;
  }
  vtkDataArray* const counts = dataset.GetFieldData()->GetArray(particleCountsName);
  if (counts && counts->GetNumberOfTuples() == 2)
  {
    const auto owned = static_cast<Index>(counts->GetComponent(0, 0));
    const auto ghosts = static_cast<Index>(counts->GetComponent(1, 0));
    if (owned != block.owned || ghosts != block.ghosts)
    {
      throw BrokenLinks(text("a block of ", owned, " particles and then ", ghosts,
        " ghosts now has ", block.owned, " and ", block.ghosts));
    }
  }
  return block;
}

std::vector<ExchangedProperty> exchangedProperties(
  const ParticleInput& input, std::optional<Merge> merge)
{
  std::vector<ExchangedProperty> properties;
  for (const ArraySpec& spec : input.schema.arrays)
  {
    if (spec.holdsNumbers())
    {
      // The sum of bits is defined as their logical OR.
      const bool addsBits = spec.vtkType == VTK_BIT && merge == Merge::Sum;
      const std::optional<Merge> own = addsBits ? Merge::Maximum : merge;
      properties.push_back({ spec.property(), spec.identifies() ? std::nullopt : own });
    }
  }
  if (const std::vector<ParticleProperty> all = input.properties(); all.size() > properties.size())
  {
    properties.push_back({ all.back(), std::nullopt });
  }
  return properties;
}

vtkSmartPointer<vtkAbstractArray> firstTuplesOf(vtkAbstractArray& array, Index count)
{
  auto first = emptyLike(array);
  if (count > 0)
  {
    first->InsertTuples(0, count, 0, &array);
  }
  return first;
}

void copyFirstTuples(
  vtkDataSetAttributes& from, Index count, const ParticleVertices* cells, vtkDataSetAttributes& to)
{
  for (vtkAbstractArray* const array : arraysOf(&from))
  {
    const auto onPoints = cells ? cells->onPoints(*array) : vtkSmartPointer(array);
    requireTuples(*onPoints, count, "points");
    addWithRoles(to, firstTuplesOf(*onPoints, count), rolesOf(from, array));
  }
}

vtkSmartPointer<vtkDataSet> ownedOf(vtkDataSet& dataset, Index owned)
{
  auto* const set = vtkPointSet::SafeDownCast(&dataset);
  if (!set && owned > 0)
  {
    throw BrokenLinks(text("the input is or holds a ", dataset.GetClassName()));
  }
  const vtkNew<vtkPoints> none;
  vtkPoints& points = set && set->GetPoints() ? *set->GetPoints() : *none;
  vtkSmartPointer<vtkPolyData> output = verticesAt(
    { { vtkDataArray::SafeDownCast(firstTuplesOf(*points.GetData(), owned)), owned } })[0];
  copyFirstTuples(*dataset.GetPointData(), owned, nullptr, *output->GetPointData());
  if (const ParticleVertices cells(dataset); cells)
  {
    copyFirstTuples(*dataset.GetCellData(), owned, &cells, *output->GetCellData());
  }
  passOtherFieldData(&dataset, *output);
  return output;
}

/// A shallow copy that is ready for the exchanged arrays. Adding a named array replaces the old one
/// and keeps its roles, but an unnamed one must be removed.
vtkSmartPointer<vtkDataSet> copyForExchanged(vtkDataSet& dataset, const Schema& schema)
{
  auto copy = shallowCopyOf(dataset);
  for (const ArraySpec& spec : schema.arrays)
  {
    if (vtkAbstractArray* const old = spec.name.empty() ? spec.findIn(dataset) : nullptr)
    {
      const std::vector arrays = arraysOf(copy->GetPointData());
      copy->GetPointData()->RemoveArray(
        std::find(arrays.begin(), arrays.end(), old) - arrays.begin());
    }
  }
  return copy;
}

} // namespace

struct vtkHalvixGhostExchange::vtkInternals
{
  GhostExchange Kernels;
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
  vtkDataObject* const input = vtkDataObject::GetData(inputVector[0]);
  return ProvideOutput(outputVector, this->RemoveGhosts ? nullptr : vtkDataSet::SafeDownCast(input),
    polyDataTypeFor(input));
}

int vtkHalvixGhostExchange::RequestUpdateExtent(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* /*outputVector*/)
{
  this->RequestOwnPieceOfWhole(inputVector[0]->GetInformationObject(0));
  return 1;
}

void vtkHalvixGhostExchange::Execute(vtkHalvixUpdate& update)
{
  requireChoice("Operation", this->Operation, { "Refresh", "Sum", "Minimum", "Maximum" });
  constexpr std::array<std::optional<Merge>, MAXIMUM + 1> merges{ std::nullopt, Merge::Sum,
    Merge::Minimum, Merge::Maximum };
  update.leaveLaterPiecesEmpty();
  ParticleInput input(update, false);
  std::vector<std::string> warnings;
  input.schema.keep(this->AllArrays ? std::vector(input.schema.arrays.size(), true)
                                    : input.schema.named("Arrays", this->Arrays),
    warnings);
  Held held;
  std::vector<LinkedParticles> blocks;
  for (std::size_t leaf = 0; leaf < input.size(); ++leaf)
  {
    blocks.push_back(linkedParticlesOf(input.dataset(leaf), held));
    blocks.back().properties = input.viewsOf(leaf);
  }
  update.execution.communicator = &update.communicator;
  const ExchangeResult result = this->Internals->Kernels.run(
    update.execution, exchangedProperties(input, merges[this->Operation]), blocks);
  update.report = result.report;
  update.warnOnFirstRank(warnings);

  std::vector<vtkSmartPointer<vtkDataSet>> copies;
  std::vector<ResultBlock> results;
  for (std::size_t leaf = 0; leaf < input.size(); ++leaf)
  {
    copies.push_back(copyForExchanged(input.dataset(leaf), input.schema));
    results.push_back({ result.blocks[leaf], blocks[leaf].owned, *copies[leaf] });
  }
  input.addArrays(results, std::vector(input.schema.arrays.size(), true));
  std::size_t next = 0;
  fillOutput(update.input, *update.output,
    [&](vtkDataObject& leaf, std::size_t /*index*/)
    {
      vtkSmartPointer<vtkDataObject> output;
      if (vtkDataSet::SafeDownCast(&leaf))
      {
        output = this->RemoveGhosts ? ownedOf(*copies[next], blocks[next].owned) : copies[next];
        ++next;
      }
      else
      {
        output.TakeReference(leaf.NewInstance());
      }
      labelWithBackend(*output, update.report.summary);
      return output;
    });
}

void vtkHalvixGhostExchange::ListDependentValues(std::vector<vtkHalvixDependentValue>& values)
{
  values.push_back(listOfArrays("Arrays", this->Arrays, this->AllArrays));
}
