// SPDX-License-Identifier: BSD-3-Clause
#include "InPlace.h"

#include "../Common/Leaves.h"

#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkIdList.h>
#include <vtkPointData.h>

#include <atomic>
#include <cstring>

namespace halvix::filters
{
namespace
{

vtkHalvixUpdate& withFirstPieceWhole(vtkHalvixUpdate& update)
{
  update.leaveLaterPiecesEmpty();
  return update;
}

Point positionIn(vtkDataSet& dataset, Index point)
{
  Point position;
  dataset.GetPoint(point, position.data());
  return position;
}

/// The points whose id is not negative, with their arrays and those of their vertex cells.
vtkSmartPointer<vtkPolyData> verticesWithIds(vtkDataSet& dataset, const Index* ids)
{
  const vtkNew<vtkIdList> kept;
  for (Index point = 0; point < dataset.GetNumberOfPoints(); ++point)
  {
    if (ids[point] >= 0)
    {
      kept->InsertNextId(point);
    }
  }
  const Index count = kept->GetNumberOfIds();
  const auto selected = [&](vtkAbstractArray& array)
  {
    requireTuples(array, dataset.GetNumberOfPoints(), "points");
    vtkSmartPointer<vtkAbstractArray> made = emptyLike(array);
    made->SetNumberOfTuples(count);
    array.GetTuples(kept, made);
    return made;
  };
  const auto positions = vtk::TakeSmartPointer(
    vtkDataArray::CreateDataArray(hasDoublePositions(dataset) ? VTK_DOUBLE : VTK_FLOAT));
  positions->SetName("Points");
  positions->SetNumberOfComponents(3);
  positions->SetNumberOfTuples(count);
  for (Index point = 0; point < count; ++point)
  {
    positions->SetTuple(point, dataset.GetPoint(kept->GetId(point)));
  }
  vtkSmartPointer<vtkPolyData> output = verticesAt({ { positions, count } })[0];
  const ParticleVertices vertices(dataset);
  for (const bool onCells : { false, true })
  {
    vtkDataSetAttributes& from = *attributesOf(dataset, onCells);
    vtkDataSetAttributes& to = *attributesOf(*output, onCells);
    to.Initialize();
    for (vtkAbstractArray* const array : arraysOf(!onCells || vertices ? &from : nullptr))
    {
      if (nameOf(*array) != vtkDataSetAttributes::GhostArrayName())
      {
        addWithRoles(
          to, selected(onCells ? *vertices.onPoints(*array) : *array), rolesOf(from, array));
      }
    }
  }
  output->GetFieldData()->ShallowCopy(dataset.GetFieldData());
  return output;
}

} // namespace

ParticlesInPlace::ParticlesInPlace(vtkHalvixUpdate& update, const std::optional<ArrayChoice>& mass)
  : update_(update)
  , input_(withFirstPieceWhole(update), false)
{
  const Index chosen = mass ? findScalars(update, input_, *mass, "Mass") : -1;
  property = chosen < 0 ? std::nullopt : std::optional(0);
  std::vector<std::string> warnings;
  input_.schema.keep(tabulated(static_cast<Index>(input_.schema.arrays.size()),
                       [&](Index array) { return array == chosen; }),
    warnings);
  update.warnOnFirstRank(warnings);
  update.inputFingerprint.push_back(chosen);
  update.identifyInput();
  update.execution.communicator = &update.communicator;
}

template <class Visit>
void ParticlesInPlace::forEachMesh(const Visit& visit) const
{
  Index first = 0;
  auto source = sources_.begin();
  for (std::size_t leaf = 0; leaf < input_.size(); ++leaf)
  {
    if (vtkDataSet& dataset = input_.dataset(leaf); dataset.GetNumberOfPoints() > 0)
    {
      auto* const poly = vtkPolyData::SafeDownCast(&dataset);
      if (dataset.GetNumberOfCells() > (poly ? poly->GetNumberOfVerts() : 0) &&
        dataset.GetCellType(dataset.GetNumberOfCells() - 1) != VTK_VERTEX)
      {
        visit(dataset, first, source->skipped);
      }
      first += (source++)->count;
    }
  }
}

std::vector<std::pair<Index, Point>> ParticlesInPlace::findCopies() const
{
  std::vector<std::pair<Index, Point>> copies;
  forEachMesh(
    [&](vtkDataSet& dataset, Index first, const Flags& skipped)
    {
      for (Index point = 0; skipped.bytes && point < dataset.GetNumberOfPoints(); ++point)
      {
        if (skipped.bytes[point] != vtkDataSetAttributes::DUPLICATEPOINT)
        {
          continue;
        }
        if (const Point at = positionIn(dataset, point); std::isfinite(at[0] + at[1] + at[2]))
        {
          copies.emplace_back(first + point, at);
        }
      }
    });
  return copies;
}

void ParticlesInPlace::fillCopies(std::vector<Named>& arrays) const
{
  const std::vector<std::pair<Index, Point>> copies = findCopies();
  std::vector<Point> asked =
    update_.ranks.concatenate(mapped(copies, [](const auto& copy) { return copy.second; }));
  if (asked.empty())
  {
    return;
  }
  std::sort(asked.begin(), asked.end());
  const auto placeOf = [&](const Point& position)
  { return std::lower_bound(asked.begin(), asked.end(), position) - asked.begin(); };
  // Coincident particles have the same values, so any of them will do.
  std::vector<std::atomic<Index>> ownersPlusOne(asked.size());
  forEachMesh(
    [&](vtkDataSet& dataset, Index first, const Flags& skipped)
    {
      parallelFor(dataset.GetNumberOfPoints(), lightGrain,
        [&](Index begin, Index end)
        {
          for (Index point = begin; point < end; ++point)
          {
            const Point position = positionIn(dataset, point);
            if (const std::size_t place = placeOf(position); place < asked.size() &&
                asked[place] == position && !(skipped.bytes && isSet(skipped, point)))
            {
              ownersPlusOne[place] = first + point + 1;
            }
          }
        });
    });
  const std::vector<Index> isFound =
    update_.ranks.maximum(mapped(ownersPlusOne, [](const auto& owner) { return owner.load(); }));
  for (Named& array : arrays)
  {
    const Index bytes = sizeOf(array.values.type);
    std::vector<std::uint64_t> words(asked.size());
    for (std::size_t place = 0; place < asked.size(); ++place)
    {
      if (const Index owner = ownersPlusOne[place] - 1; owner >= 0)
      {
        std::memcpy(&words[place], array.values.as<std::byte>() + owner * bytes, bytes);
      }
    }
    words = update_.ranks.allReduce(words, std::bit_or());
    // A device may hold the twin of the array that it delivered, so that one must not change.
    const Array filled = hostArrayOf(array.values.type, array.values.size);
    std::copy_n(array.values.as<std::byte>(), filled.bytes(), filled.as<std::byte>());
    for (const auto& [point, position] : copies)
    {
      if (const Index place = placeOf(position); isFound[place] > 0)
      {
        std::memcpy(filled.as<std::byte>() + point * bytes, &words[place], bytes);
      }
    }
    array.values = filled;
  }
}

void ParticlesInPlace::fillOutput(
  std::vector<Named> arrays, std::pair<const char*, double> length, const Array* keptIds) const
{
  // Those of an earlier filter of this kind are meant to be replaced.
  const std::vector<vtkDataObject*> leaves = leavesOf(update_.input);
  if (leaves.empty() || !leaves[0]->GetFieldData()->HasArray(length.first) ||
    !leaves[0]->GetFieldData()->HasArray("HalvixBackend"))
  {
    update_.warnOfReplacing(mapped(arrays, &Named::name));
  }
  fillCopies(arrays);
  Index first = 0;
  filters::fillOutput(update_.input, *update_.output,
    [&](vtkDataObject& leaf, std::size_t /*place*/)
    {
      vtkSmartPointer<vtkDataObject> copy = shallowCopyOf(leaf);
      if (auto* const dataset = vtkDataSet::SafeDownCast(copy))
      {
        const Index count = dataset->GetNumberOfPoints();
        for (const Named& array : arrays)
        {
          dataset->GetPointData()->AddArray(adopt(array.values.slice(first, count), 1, array.name));
        }
        dataset->GetPointData()->SetActiveScalars(arrays[0].name);
        copy = keptIds
          ? vtkSmartPointer<vtkDataObject>(verticesWithIds(*dataset, keptIds->as<Index>() + first))
          : copy;
        first += count;
      }
      setFieldData<vtkDoubleArray>(*copy, length.first, { length.second });
      labelWithBackend(*copy, update_.report.summary);
      return copy;
    });
}

} // namespace halvix::filters
