// SPDX-License-Identifier: BSD-3-Clause
#include "InPlace.h"

#include "../Common/Leaves.h"

#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkIdList.h>
#include <vtkPointData.h>

namespace halvix::filters
{
namespace
{

vtkHalvixUpdate& withFirstPieceWhole(vtkHalvixUpdate& update)
{
  update.leaveLaterPiecesEmpty();
  return update;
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
    const vtkSmartPointer<vtkAbstractArray> made = emptyLike(array);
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

void ParticlesInPlace::fillOutput(const std::vector<Named>& arrays,
  std::pair<const char*, double> length, const Array* keptIds) const
{
  // Those of an earlier filter of this kind are meant to be replaced.
  const std::vector<vtkDataObject*> leaves = leavesOf(update_.input);
  if (leaves.empty() || !leaves[0]->GetFieldData()->HasArray(length.first) ||
    !leaves[0]->GetFieldData()->HasArray("HalvixBackend"))
  {
    update_.warnOfReplacing(mapped(arrays, &Named::name));
  }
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
