// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Mesh/Extraction.h"

#include "halvix/Device/DownloadQueue.h"
#include "halvix/Primitives/Selection.h"

namespace halvix::mesh
{
namespace
{

class Extractor
{
public:
  Extractor(Partition& partition, const Extraction& from)
    : partition_(partition)
    , from_(from)
    , points_(Selection(partition, from.pointCount, IsKeptPoint{ from.labels }).list())
  {
    output_.keepsCells = from.mayKeepCells && points_.size() == from.pointCount;
    for (int kind = 0; kind < cellKinds; ++kind)
    {
      if (const Index count = from.cells[kind].count; count > 0)
      {
        cells_[kind] = Selection(partition, count, predicateOf(kind)).list();
        output_.keepsCells = output_.keepsCells && cells_[kind].size() == count;
      }
    }
  }

  MeshOutput run(Team& team, const PolyMesh& given)
  {
    describeOutput(given);
    const std::vector<Array*> arrays = output_.arrays();
    team.allocateOutput(arrays, !partition_.onHost());
    Index bytes = 0;
    std::for_each(arrays.begin(), arrays.end(), [&](Array* array) { bytes += array->bytes(); });
    DownloadQueue downloads(partition_);
    downloads.open(bytes, static_cast<Index>(arrays.size()));
    const auto stage = [&](const Array& array)
    { return array.size > 0 ? downloads.stage(array) : nullptr; };
    takePoints(stage);
    takeCells(stage);
    downloads.send();
    downloads.finish();
    return output_;
  }

private:
  using Stage = std::function<void*(const Array&)>;

  [[nodiscard]] IsKeptCell predicateOf(int kind) const
  {
    return { from_.cells[kind], from_.labels, from_.firstPoint };
  }

  void describeOutput(const PolyMesh& given)
  {
    const bool isWide = std::any_of(given.cells.begin(), given.cells.end(),
      [](const CellList& cells)
      { return cells.count() > 0 && sizeOf(cells.connectivity.type) == 8; });
    Index cellCount = 0;
    for (int kind = 0; kind < cellKinds; ++kind)
    {
      const Index count = cells_[kind].size();
      cellCount += count;
      output_.offsets[kind].type = output_.connectivity[kind].type =
        isWide ? ScalarType::Int64 : ScalarType::Int32;
      if (count > 0 && !output_.keepsCells)
      {
        starts_[kind] = partition_.allocateZeros<Local>(count + 1);
        launch(partition_, count,
          MeasureCells{ from_.cells[kind], partition_.address(cells_[kind]),
            partition_.address(starts_[kind]) });
        exclusiveSum(partition_, starts_[kind]);
        output_.offsets[kind].size = count + 1;
        output_.connectivity[kind].size = partition_.readLast(starts_[kind]);
      }
    }
    const auto integers = [](bool areWanted, Index count) {
      return Array{ nullptr, ScalarType::Int32, areWanted ? count : 0 };
    };
    const Index pointCount = points_.size();
    output_.points = { nullptr, floatingTypeFor(given.points.type),
      output_.keepsCells ? 0 : 3 * pointCount };
    output_.pointNormals.size = from_.normalSums ? 3 * pointCount : 0;
    output_.pointSources = integers(!output_.keepsCells, pointCount);
    output_.cellSources = integers(!output_.keepsCells, cellCount);
    if (from_.labelsAreParts)
    {
      output_.pointParts = integers(true, pointCount);
      output_.cellParts = integers(true, cellCount);
    }
  }

  void takePoints(const Stage& stage)
  {
    const Slot* const kept = partition_.address(points_);
    numbers_ = partition_.allocate<Local>(output_.keepsCells ? 0 : from_.pointCount);
    launch(partition_, points_.size(),
      TakePoints{ kept, from_.labels, from_.pointSources, from_.firstPoint,
        partition_.address(numbers_), static_cast<Local*>(stage(output_.pointSources)),
        static_cast<Local*>(stage(output_.pointParts)) });
    Batch batch;
    const auto gather = [&](const Triples& values, const Array& to, double side)
    {
      batch.add(to.size / 3,
        GatherTriples{ values, reinterpret_cast<const Local*>(kept), 0,
          { stage(to), to.type == ScalarType::Float64 }, side });
    };
    gather(from_.positions, output_.points, 0);
    gather({ const_cast<Vector*>(from_.normalSums), true }, output_.pointNormals, from_.side);
    batch.launch(partition_);
  }

  void takeCells(const Stage& stage)
  {
    auto* const sources = static_cast<Local*>(stage(output_.cellSources));
    auto* const parts = static_cast<Local*>(stage(output_.cellParts));
    Index taken = 0;
    Index shift = -from_.firstCell;
    for (int kind = 0; kind < cellKinds; ++kind)
    {
      const bool isWide = output_.offsets[kind].type == ScalarType::Int64;
      launch(partition_, cells_[kind].size(),
        TakeCells{ predicateOf(kind), partition_.address(cells_[kind]),
          partition_.address(starts_[kind]), partition_.address(numbers_), from_.cellSources, shift,
          { stage(output_.connectivity[kind]), isWide }, { stage(output_.offsets[kind]), isWide },
          sources ? sources + taken : nullptr, parts ? parts + taken : nullptr });
      taken += cells_[kind].size();
      shift += from_.cells[kind].count;
    }
  }

  Partition& partition_;
  const Extraction& from_;
  Buffer<Slot> points_;
  std::array<Buffer<Slot>, cellKinds> cells_;
  std::array<Buffer<Local>, cellKinds> starts_;
  Buffer<Local> numbers_;
  MeshOutput output_;
};

} // namespace

MeshOutput extract(
  Team& team, Partition& partition, const Extraction& extraction, const PolyMesh& given)
{
  return Extractor(partition, extraction).run(team, given);
}

} // namespace halvix::mesh
