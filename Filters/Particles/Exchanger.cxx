// SPDX-License-Identifier: BSD-3-Clause
#include "Exchanger.h"

#include "../Common/Grids.h"
#include "StringArrays.h"

#include <vtkCellData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPointSet.h>

namespace halvix::filters
{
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
    block.ghosts = std::find_if(std::make_reverse_iterator(flags + count),
                     std::make_reverse_iterator(flags), isOwned) -
      std::make_reverse_iterator(flags + count);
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

void replace(
  vtkAbstractArray* old, const ArraySpec& spec, vtkAbstractArray& array, vtkPointData& data)
{
  // Adding a named array replaces the old one and keeps its roles. An unnamed one must be removed.
  for (int index = 0; spec.name.empty() && index < data.GetNumberOfArrays(); ++index)
  {
    if (data.GetAbstractArray(index) == old)
    {
      data.RemoveArray(index);
    }
  }
  spec.addTo(data, array);
}

vtkSmartPointer<vtkAbstractArray> firstTuplesOf(vtkAbstractArray& array, Index count)
{
  auto first = vtk::TakeSmartPointer(vtkAbstractArray::CreateArray(array.GetDataType()));
  first->SetName(array.GetName());
  first->SetNumberOfComponents(array.GetNumberOfComponents());
  first->CopyComponentNames(&array);
  if (count > 0)
  {
    first->InsertTuples(0, count, 0, &array);
  }
  return first;
}

void copyFirstTuples(
  vtkDataSetAttributes& from, Index count, const VertexCells* cells, vtkDataSetAttributes& to)
{
  for (int index = 0; index < from.GetNumberOfArrays(); ++index)
  {
    vtkAbstractArray& array = *from.GetAbstractArray(index);
    const auto onPoints = cells ? cells->onPoints(array) : vtkSmartPointer(&array);
    requireTuples(*onPoints, count, "points");
    const int place = to.AddArray(firstTuplesOf(*onPoints, count));
    for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
    {
      if (from.GetAbstractAttribute(role) == &array)
      {
        to.SetActiveAttribute(place, role);
      }
    }
  }
}

vtkSmartPointer<vtkDataObject> ownedOf(vtkDataSet& dataset, Index owned)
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
  if (const VertexCells cells(dataset); cells)
  {
    copyFirstTuples(*dataset.GetCellData(), owned, &cells, *output->GetCellData());
  }
  passOtherFieldData(&dataset, *output);
  return output;
}

/// Copies of the input's datasets, with the exchanged arrays.
std::vector<vtkSmartPointer<vtkDataSet>> withArrays(
  vtkHalvixUpdate& update, const ParticleInput& input, const ExchangeResult& result)
{
  std::vector<vtkSmartPointer<vtkDataSet>> copies;
  std::vector<TextRequest> requests;
  for (std::size_t leaf = 0; leaf < input.size(); ++leaf)
  {
    copies.push_back(shallowCopyOf(input.dataset(leaf)));
    if (!result.blocks[leaf].empty())
    {
      requests.push_back({ &result.blocks[leaf].back(), copies.back()->GetNumberOfPoints() });
    }
  }
  std::size_t property = 0;
  for (const ArraySpec& spec : input.schema.arrays)
  {
    std::vector<vtkSmartPointer<vtkAbstractArray>> texts;
    if (!spec.holdsNumbers())
    {
      texts = fetchText(update, input, spec, requests);
    }
    for (std::size_t leaf = 0; leaf < input.size(); ++leaf)
    {
      replace(spec.findIn(input.dataset(leaf)), spec,
        spec.holdsNumbers() ? *spec.adopt(result.blocks[leaf][property]) : *texts[leaf],
        *copies[leaf]->GetPointData());
    }
    property += spec.holdsNumbers() ? 1 : 0;
  }
  return copies;
}

} // namespace

void Exchanger::run(
  vtkHalvixUpdate& update, const ArrayNames& arrays, std::optional<Merge> merge, bool removesGhosts)
{
  ParticleInput input(update, false);
  std::vector<std::string> warnings;
  input.schema.keep(
    arrays ? input.schema.named("Arrays", *arrays) : std::vector(input.schema.arrays.size(), true),
    warnings);
  Held held;
  std::vector<LinkedParticles> blocks;
  for (std::size_t leaf = 0; leaf < input.size(); ++leaf)
  {
    blocks.push_back(linkedParticlesOf(input.dataset(leaf), held));
    blocks.back().properties = input.viewsOf(leaf);
  }
  update.execution.communicator = &update.communicator;
  const ExchangeResult result =
    kernels_.run(update.execution, exchangedProperties(input, merge), blocks);
  update.report = result.report;
  update.warnOnFirstRank(warnings);

  const std::vector<vtkSmartPointer<vtkDataSet>> copies = withArrays(update, input, result);
  std::vector<vtkSmartPointer<vtkDataObject>> outputs;
  std::size_t next = 0;
  for (vtkDataObject* const leaf : leavesOf(update.input))
  {
    if (vtkDataSet::SafeDownCast(leaf))
    {
      outputs.push_back(removesGhosts ? ownedOf(*copies[next], blocks[next].owned)
                                      : vtkSmartPointer<vtkDataObject>(copies[next]));
      ++next;
    }
    else
    {
      outputs.push_back(vtk::TakeSmartPointer(leaf->NewInstance()));
    }
    labelWithBackend(*outputs.back(), update.report.summary);
  }
  fillOutput(update.input, *update.output,
    [&](vtkDataObject& /*leaf*/, std::size_t index) { return outputs[index]; });
}

} // namespace halvix::filters
