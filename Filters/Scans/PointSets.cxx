// SPDX-License-Identifier: BSD-3-Clause
#include "Steps.h"

#include "../Common/Grids.h"

#include "halvix/Mesh/Cells.h"

#include <vtkPointData.h>
#include <vtkPointSet.h>

namespace halvix::filters
{
namespace
{

PointSource pointSourceOf(vtkDataObject& leaf, const std::optional<ArrayChoice>& pinned, Held& held)
{
  auto* const set = vtkPointSet::SafeDownCast(&leaf);
  if (!set && hasElements(leaf))
  {
    throw BadInput(text("The input is or holds a ", leaf.GetClassName(),
      ", which is no point set. Put Table To Points or Convert To Point Cloud before "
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

/// Pieces of a structured grid repeat the points of their seams, and readers flag neither copy. So
/// this makes ghosts of all points but those at the low corners of the piece's own cells.
Flags withSeamsFlagged(const vtkHalvixUpdate& update, const Flags& given, Held& held)
{
  const std::optional<Extent> piece = extentOf(*update.input);
  const Bounds whole = PieceRequest(*update.inputInformation).announced;
  if (!piece || piece->samples() == extentFrom(whole.data()).value_or(*piece).samples())
  {
    return given;
  }
  constexpr int ghost = vtkDataSetAttributes::DUPLICATEPOINT;
  const Extent owned = ownedExtent(*piece,
    { ghostFlagsOf(*update.input, true, cellsOf(*piece).samples(), held),
      vtkDataSetAttributes::DUPLICATECELL });
  return { computeValues<std::uint8_t>(piece->samples(), held,
    [&](Index point)
    {
      int flags = given.bytes ? given.bytes[point] & ~ghost : 0;
      for (int axis = 0; axis < 3; ++axis)
      {
        const Index at = piece->placeOf(point)[axis];
        const Index end = owned.end(axis) - (owned.end(axis) <= whole.at(2 * axis + 1) ? 1 : 0);
        flags |= at < owned.first[axis] || at >= end ? ghost : 0;
      }
      return flags;
    }) };
}

} // namespace

std::vector<PointSource> pointSourcesOf(
  const vtkHalvixUpdate& update, const std::optional<ArrayChoice>& pinned, Held& held)
{
  std::vector<PointSource> sources;
  bool hasPoints = false;
  bool hasPins = false;
  for (vtkDataObject* const leaf : leavesOf(update.input))
  {
    const PointSource& source = sources.emplace_back(pointSourceOf(*leaf, pinned, held));
    hasPoints = hasPoints || source.count() > 0;
    hasPins = hasPins || source.pinned;
  }
  // Some blocks may lack the Pinned array, but at least one block on some rank must have it.
  if (update.ranks.allLack(hasPoints, hasPins) && pinned)
  {
    throw BadInput(text("Pinned is the ", pinned->on(false).description(),
      ", which the input does not have. Choose another, or none."));
  }
  return sources;
}

std::vector<ScanSource> scanSourcesOf(
  const vtkHalvixUpdate& update, const std::optional<ArrayChoice>& pinned, Held& held)
{
  const std::vector<vtkDataObject*> leaves = leavesOf(update.input);
  std::vector<ScanSource> sources;
  for (const PointSource& points : pointSourcesOf(update, pinned, held))
  {
    const Index count = points.count();
    Flags flags = emptyIfNoneSet(
      { count > 0 ? ghostFlagsOf(*leaves[sources.size()], false, count, held) : nullptr,
        vtkDataSetAttributes::DUPLICATEPOINT | vtkDataSetAttributes::HIDDENPOINT },
      count);
    flags = count > 0 && update.ranks.size() > 1 ? withSeamsFlagged(update, flags, held) : flags;
    sources.push_back({ points, flags.bytes ? ArrayView::of(flags.bytes, count) : ArrayView{} });
  }
  return sources;
}

vtkSmartPointer<vtkDataObject> withMovedPoints(vtkDataObject& leaf, const SmoothedPoints& moved)
{
  auto result = shallowCopyOf(leaf);
  if (auto* const set = vtkPointSet::SafeDownCast(result); set && moved.positions.size > 0)
  {
    const vtkNew<vtkPoints> points;
    points->SetData(adopt(moved.positions, 3, set->GetPoints()->GetData()->GetName()));
    set->SetPoints(points);
    if (moved.displacements.size > 0)
    {
      set->GetPointData()->AddArray(adopt(moved.displacements, 3, "Displacement"));
    }
  }
  return result;
}

void fillFromPointSets(vtkHalvixUpdate& update,
  const std::function<vtkSmartPointer<vtkDataObject>(vtkPointSet&, Index first)>& resultOf)
{
  Index first = 0;
  fillOutput(update.input, *update.output,
    [&](vtkDataObject& leaf, std::size_t /*index*/)
    {
      vtkSmartPointer<vtkDataObject> result = shallowCopyOf(leaf);
      if (auto* const set = vtkPointSet::SafeDownCast(result))
      {
        result = resultOf(*set, std::exchange(first, first + set->GetNumberOfPoints()));
      }
      labelWithBackend(*result, update.report.summary);
      return result;
    });
}

} // namespace halvix::filters
