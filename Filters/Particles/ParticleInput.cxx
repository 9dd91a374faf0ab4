// SPDX-License-Identifier: BSD-3-Clause
#include "ParticleInput.h"

#include "../Common/Grids.h"
#include "StringArrays.h"

#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"

#include <vtkCellData.h>
#include <vtkInformation.h>
#include <vtkPointData.h>
#include <vtkPointSet.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <numeric>

namespace halvix::filters
{
namespace
{

HeldView positionsOf(vtkDataSet& dataset)
{
  if (auto* const set = vtkPointSet::SafeDownCast(&dataset))
  {
    return viewValues(*set->GetPoints()->GetData());
  }
  const Index count = dataset.GetNumberOfPoints();
  const std::shared_ptr<void> memory = acquireHostMemory(3 * count * bytesOf<double>);
  auto* const positions = static_cast<double*>(memory.get());
  // GetPoint() is thread-safe only after a first call from a single thread.
  dataset.GetPoint(0, positions);
  parallelFor(count, lightGrain,
    [&](Index begin, Index end)
    {
      for (Index point = begin; point < end; ++point)
      {
        dataset.GetPoint(point, positions + 3 * point);
      }
    });
  return { ArrayView::of(positions, 3 * count), memory };
}

/// Structured pieces share their faces, so this flags a piece's shared upper faces as duplicates.
const std::uint8_t* sharedFaceFlagsOf(vtkDataSet& piece, const Extent& whole, Held& held)
{
  const Extent own = *extentFrom(piece.GetInformation()->Get(vtkDataObject::DATA_EXTENT()));
  Extent kept = own;
  for (int axis = 0; axis < 3; ++axis)
  {
    kept.size[axis] -= own.end(axis) < whole.end(axis) ? 1 : 0;
  }
  held.push_back(acquireHostMemory(own.samples()));
  auto* const flags = static_cast<std::uint8_t*>(held.back().get());
  parallelFor(own.samples(), lightGrain,
    [&](Index begin, Index end)
    {
      for (Index point = begin; point < end; ++point)
      {
        flags[point] = kept.contains(own.placeOf(point)) ? 0 : vtkDataSetAttributes::DUPLICATEPOINT;
      }
    });
  return flags;
}

bool hasText(const Schema& schema)
{
  return !std::all_of(
    schema.arrays.begin(), schema.arrays.end(), std::mem_fn(&ArraySpec::holdsNumbers));
}

} // namespace

ParticleInput::ParticleInput(vtkHalvixUpdate& update, bool withCells)
  : rank_(update.ranks.rank())
{
  const int* const whole =
    update.inputInformation->Get(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT());
  if (whole && update.ranks.size() > 1 && update.input &&
    update.input->GetExtentType() == VTK_3D_EXTENT)
  {
    whole_ = extentFrom(whole);
  }
  std::vector<SchemaSource> sources;
  Index points = 0;
  for (vtkDataObject* const leaf : leavesOf(update.input))
  {
    auto* const dataset = vtkDataSet::SafeDownCast(leaf);
    if (!dataset && hasElements(*leaf))
    {
      throw BadInput(text("The input is or holds a ", leaf->GetClassName(),
        ", which has no points. Put Table To Points or Cell Centers before this filter."));
    }
    if (dataset)
    {
      // Finding the vertices takes a pass over the cells.
      vtkCellData* const cells = dataset->GetCellData();
      const int cellGhosts = dataset->GetCellGhostArray() ? 1 : 0;
      const bool needsVertices = (withCells && cells->GetNumberOfArrays() > cellGhosts) ||
        (cellGhosts > 0 && !dataset->GetPointGhostArray());
      leaves_.push_back({ dataset, points, needsVertices ? VertexCells(*dataset) : VertexCells() });
      sources.push_back({ dataset, withCells && leaves_.back().vertices });
      points += dataset->GetNumberOfPoints();
    }
  }
  schema = agreeOnSchema(update.ranks, sources);
}

vtkSmartPointer<vtkAbstractArray> ParticleInput::arrayOf(
  std::size_t leaf, const ArraySpec& spec) const
{
  const auto& [dataset, firstPoint, vertices] = leaves_[leaf];
  vtkAbstractArray* const array = spec.findIn(*dataset);
  if (!array || dataset->GetNumberOfPoints() == 0 || (spec.onCells && !vertices))
  {
    return nullptr;
  }
  if (spec.onCells)
  {
    return vertices.onPoints(*array);
  }
  requireTuples(*array, dataset->GetNumberOfPoints(), "points");
  return array;
}

std::vector<ParticleProperty> ParticleInput::properties() const
{
  std::vector<ParticleProperty> all;
  for (const ArraySpec& spec : schema.arrays)
  {
    if (spec.holdsNumbers())
    {
      all.push_back(spec.property());
    }
  }
  if (hasText(schema))
  {
    all.push_back({ ScalarType::Int64, 1 });
  }
  return all;
}

std::vector<ArrayView> ParticleInput::viewsOf(std::size_t leaf)
{
  std::vector<ArrayView> views;
  for (const ArraySpec& spec : schema.arrays)
  {
    if (spec.holdsNumbers())
    {
      const vtkSmartPointer<vtkAbstractArray> array = arrayOf(leaf, spec);
      views.push_back(
        array ? hold(viewValues(*vtkDataArray::SafeDownCast(array)), held_) : ArrayView{});
    }
  }
  if (hasText(schema))
  {
    const Index count = dataset(leaf).GetNumberOfPoints();
    held_.push_back(acquireHostMemory(count * bytesOf<Index>));
    auto* const origins = static_cast<Index*>(held_.back().get());
    std::iota(origins, origins + count, originOf(rank_, leaves_[leaf].firstPoint));
    views.push_back(ArrayView::of(origins, count));
  }
  return views;
}

ParticleLayout ParticleInput::layout() const
{
  return { 3, schema.doublePositions ? ScalarType::Float64 : ScalarType::Float32, properties() };
}

Flags ParticleInput::ghostsOf(const Leaf& leaf)
{
  vtkDataSet& dataset = *leaf.dataset;
  const Index count = dataset.GetNumberOfPoints();
  Flags flags{ ghostFlagsOf(dataset, false, count, held_),
    vtkDataSetAttributes::DUPLICATEPOINT | vtkDataSetAttributes::HIDDENPOINT };
  if (!flags.bytes && whole_)
  {
    flags.bytes = sharedFaceFlagsOf(dataset, *whole_, held_);
  }
  if (!flags.bytes && leaf.vertices && dataset.GetCellGhostArray() &&
    ghostFlagsOf(dataset, true, dataset.GetNumberOfCells(), held_))
  {
    const auto onPoints = leaf.vertices.onPoints(*dataset.GetCellGhostArray());
    const ArrayView bytes = hold(viewValues(*vtkDataArray::SafeDownCast(onPoints)), held_);
    flags = { static_cast<const std::uint8_t*>(bytes.data),
      vtkDataSetAttributes::DUPLICATECELL | vtkDataSetAttributes::HIDDENCELL };
  }
  return emptyIfNoneSet(flags, count);
}

std::vector<ParticleSource> ParticleInput::sources()
{
  std::vector<ParticleSource> all;
  for (std::size_t leaf = 0; leaf < size(); ++leaf)
  {
    if (const Index count = dataset(leaf).GetNumberOfPoints(); count > 0)
    {
      all.push_back(
        { count, hold(positionsOf(dataset(leaf)), held_), viewsOf(leaf), ghostsOf(leaves_[leaf]) });
    }
  }
  return all;
}

void warnOfNotFinite(Index count, std::vector<std::string>& warnings)
{
  if (count > 0)
  {
    warnings.push_back(text(count, count == 1 ? " particle was" : " particles were",
      " left out for a position that is not finite."));
  }
}

} // namespace halvix::filters
