// SPDX-License-Identifier: BSD-3-Clause
#include "Smoother.h"

#include "../Common/Arrays.h"
#include "GraphOutput.h"

#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>

namespace halvix::filters
{
namespace
{

PointSource sourceOf(vtkDataObject& leaf, const std::optional<ArrayChoice>& pinned, Held& held)
{
  auto* const set = vtkPointSet::SafeDownCast(&leaf);
  if (!set && hasElements(leaf))
  {
    throw BadInput(text("The input is or holds a ", leaf.GetClassName(),
      ", which has no points that can move. Put Table To Points or Convert To Point Cloud before "
      "this filter."));
  }
  if (!set || set->GetNumberOfPoints() == 0)
  {
    return {};
  }
  PointSource source{ hold(viewValues(*set->GetPoints()->GetData()), held) };
  if (vtkAbstractArray* const found = pinned ? pinned->on(false).findIn(leaf).array : nullptr)
  {
    vtkDataArray& array = requireNumbers("Pinned", *found);
    if (array.GetNumberOfComponents() != 1)
    {
      throw BadInput(text("Pinned is the ", nameForUser(array), ", which has ",
        array.GetNumberOfComponents(), " components. Choose an array with one."));
    }
    requireTuples(array, source.count(), "points");
    source.pinned = hold(viewValues(array), held).slice(0, source.count());
  }
  return source;
}

/// Some blocks may lack the Pinned array, but at least one block on some rank must have it.
void requirePins(const Collectives& ranks, const std::vector<PointSource>& sources,
  const std::optional<ArrayChoice>& pinned)
{
  bool hasPoints = false;
  bool hasPins = false;
  for (const PointSource& source : sources)
  {
    hasPoints = hasPoints || source.count() > 0;
    hasPins = hasPins || source.pinned;
  }
  if (ranks.allLack(hasPoints, hasPins) && pinned)
  {
    throw BadInput(text("Pinned is the ", pinned->on(false).description(),
      ", which the input does not have. Choose another, or none."));
  }
}

vtkSmartPointer<vtkDataObject> resultOf(
  vtkDataObject& leaf, const SmoothedPoints& smoothed, bool withGraph)
{
  auto result = shallowCopyOf(leaf);
  auto* const set = vtkPointSet::SafeDownCast(result);
  if (set && smoothed.positions.size > 0)
  {
    const vtkNew<vtkPoints> points;
    points->SetData(adopt(smoothed.positions, 3, set->GetPoints()->GetData()->GetName()));
    set->SetPoints(points);
    if (smoothed.displacements.size > 0)
    {
      set->GetPointData()->AddArray(adopt(smoothed.displacements, 3, "Displacement"));
    }
  }
  if (!set || !withGraph)
  {
    return result;
  }
  auto graph =
    vtk::TakeSmartPointer(keepsItsType(set, true) ? set->NewInstance() : vtkPolyData::New());
  fillWithGraph(*set, smoothed, *graph);
  return graph;
}

} // namespace

bool keepsItsType(vtkDataObject* leaf, bool withGraph)
{
  return withGraph ? vtkUnstructuredGrid::SafeDownCast(leaf) : vtkPointSet::SafeDownCast(leaf);
}

void Smoother::run(vtkHalvixUpdate& update, const std::optional<ArrayChoice>& pinned,
  const SmoothingParameters& parameters)
{
  const std::vector<vtkDataObject*> leaves = leavesOf(update.input);
  Held held;
  std::vector<PointSource> sources;
  sources.reserve(leaves.size());
  for (vtkDataObject* const leaf : leaves)
  {
    sources.push_back(sourceOf(*leaf, pinned, held));
  }
  requirePins(update.ranks, sources, pinned);

  update.identifyInput();
  update.execution.communicator = &update.communicator;
  const SmoothingResult smoothed = smoother_.run(update.execution, sources, parameters);
  update.report = smoothed.report;
  if (parameters.generateDisplacements)
  {
    update.warnOfReplacing({ "Displacement" });
  }

  std::vector<vtkSmartPointer<vtkDataObject>> results;
  for (std::size_t index = 0; index < leaves.size(); ++index)
  {
    results.push_back(resultOf(*leaves[index], smoothed.sources[index], parameters.generateGraph));
    labelWithBackend(*results.back(), update.report.summary);
  }
  fillOutput(update.input, *update.output,
    [&](vtkDataObject& /*leaf*/, std::size_t index) { return results[index]; });
}

} // namespace halvix::filters
