// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Labels/Steps.h"

#include "halvix/Core/Errors.h"
#include "halvix/Primitives/Gather.h"
#include "halvix/Primitives/MergeSort.h"
#include "halvix/Primitives/Selection.h"
#include "halvix/Primitives/Strided.h"
#include "halvix/Spatial/Geometry.h"

namespace halvix::labels
{

Placement placementOf(const LabelImage& image)
{
  return { vectorOf(image.origin),
    { vectorOf(image.steps[0]), vectorOf(image.steps[1]), vectorOf(image.steps[2]) } };
}

double unitOf(const Placement& placement)
{
  double longest = 0;
  for (const Vector& step : placement.steps)
  {
    longest = std::max(longest, std::hypot(step.x, step.y, step.z));
  }
  return longest;
}

double volumeOf(const Placement& placement, double unit)
{
  const auto stepAlong = [&](int axis) { return placement.steps[axis] * (1 / unit); };
  return dot(stepAlong(0), cross(stepAlong(1), stepAlong(2)));
}

Slab::Slab(const ImageInput& image, const SlabInput& input, const LabelParameters& parameters)
  : image_(image)
  , partition_(*input.partition)
  , begin_(input.own.first[2] - input.cells.first[2])
  , end_(input.own.end(2) - input.cells.first[2])
  , kept_(partition_.copyOf(parameters.labels))
  , faults_(partition_.allocateZeros<Local>(2))
  , downloads_(partition_, std::numeric_limits<Index>::max())
{
  net_.cells = input.cells;
  const Index count = net_.rows().samples();
  faces_ = partition_.allocate<Word>(3 * count);
  words_ = partition_.allocate<NetWord>(count);
  for (Buffer<Index>& firsts : firsts_)
  {
    firsts = partition_.allocateZeros<Index>(count + 1);
  }
  net_ = { input.cells, image.owned, partition_.address(faces_), partition_.address(words_),
    partition_.address(firsts_[0]), partition_.address(firsts_[1]),
    partition_.address(firsts_[2]) };
  voxels_ = { input.voxels, partition_.address<std::byte>(input.arrays[0]), image.image.labels.type,
    input.arrays[0].stride,
    { partition_.address<std::uint8_t>(input.arrays[1]), image.image.hidden.mask },
    partition_.address(kept_), kept_.size(), parameters.background, partition_.address(faults_) };
  withWord(voxels_.type,
    [&](auto bits) {
      launch(partition_, count, FindFaces<decltype(bits)>{ voxels_, net_ });
    });
  launch(partition_, count, CountNet{ net_ });
  for (const Buffer<Index>& firsts : firsts_)
  {
    exclusiveSum(partition_, firsts);
  }
  const Buffer<Counts> counts = partition_.allocate<Counts>(input.cells.size[2] + 1);
  launch(partition_, counts.size(), CountPlanes{ net_, partition_.address(counts) });
  counts_ = partition_.read(counts);
  const std::vector<Local> faults =
    voxels_.arePlain() ? std::vector<Local>(2) : partition_.read(faults_);
  hasHugeValues_ = faults[1] != 0;
  if (faults[0] != 0)
  {
    throw BadInput("The labels hold a value that is no whole number. Choose an array of labels, or "
                   "use Halvix Contour for a measured field.");
  }
}

Shift* Slab::addressOfFirst(const Buffer<Shift>& shifts) const
{
  return partition_.address(shifts) + 1;
}

void Slab::smooth(const std::vector<double>& coefficients, double progress)
{
  const Index nodes = counts_.back().nodes;
  if (nodes > std::numeric_limits<Local>::max())
  {
    throw BadInput(text("The surfaces have ", nodes, " points in one partition, which takes ",
      std::numeric_limits<Local>::max(), ". Raise Partitions."));
  }
  shifts_ = partition_.allocateZeros<Shift>(nodes + 2);
  if (coefficients.empty())
  {
    return;
  }
  const Buffer<Stencil> stencils = partition_.tabulate(Stencil::count, Stencil::of);
  const Buffer<Ways> ways = partition_.allocate<Ways>(nodes);
  const Buffer<Neighbors> neighbors = partition_.allocate<Neighbors>(nodes);
  Buffer<Shift> older = partition_.allocateZeros<Shift>(nodes + 2);
  launch(partition_, words_.size(),
    ConnectNodes{ net_, partition_.address(ways), partition_.address(neighbors) });
  for (auto term = coefficients.size(); term-- > 0;)
  {
    launch(partition_, nodes,
      SmoothNodes{ partition_.address(ways), partition_.address(neighbors),
        partition_.address(stencils), addressOfFirst(shifts_), addressOfFirst(older),
        static_cast<float>(coefficients[term]), term == 0 });
    std::swap(shifts_, older);
    partition_.run().progress->advance(progress / static_cast<double>(coefficients.size()));
  }
}

/// Fills a new table of labels, and writes the triangles if it is given arrays for them. It takes a
/// few planes at a time, to keep the list of faces short.
void Slab::emitQuads(Index capacity, const mesh::Indices& corners, const mesh::Indices& sides)
{
  constexpr Index quadsPerRound = 1 << 20;
  table_ = partition_.allocateZeros<Row>(capacity);
  isFull_ = partition_.allocateZeros<Local>(1);
  const Placement placement = placementOf(image_.image);
  const double unit = unitOf(placement);
  EmitQuads emit{ voxels_, net_, addressOfFirst(shifts_), placement, volumeOf(placement, unit) < 0,
    image_.whole.first[0], 1 / unit,
    { partition_.address(table_), capacity, partition_.address(isFull_) },
    firstVertex_ - before(begin_).vertices, corners, sides };
  for (Index begin = begin_, end = begin; begin < end_; begin = end)
  {
    Index count = 0;
    while (end < end_ && count < quadsPerRound)
    {
      count = before(++end).quads - before(begin).quads;
    }
    const Buffer<Index> codes = partition_.allocate<Index>(count);
    emit.codes = partition_.address(codes);
    launch(partition_, firstWordOf(end - begin),
      ListQuads{ net_, firstWordOf(begin), partition_.address(codes) });
    launch(partition_, count, emit);
    emit.firstQuad += count;
  }
}

void Slab::emitTriangles(const LabelSurface& surface, Index firstVertex, Index firstQuad)
{
  firstVertex_ = firstVertex;
  const Array corners = surface.connectivity.slice(6 * firstQuad, 6 * quadCount());
  const Array sides = surface.boundaryLabels.slice(4 * firstQuad, 4 * quadCount());
  downloads_.open(corners.bytes() + sides.bytes(), 2);
  emitQuads(Index{ 1 } << std::min(19, highestBit(quadCount() + 1) + 3),
    { downloads_.stage(corners), corners.type == ScalarType::Int64 },
    { downloads_.stage(sides), sides.type == ScalarType::Int64 });
}

void Slab::fetchRows()
{
  while (partition_.readLast(isFull_) != 0)
  {
    emitQuads(8 * table_.size(), {}, {});
  }
  const Buffer<Row> rows = std::move(table_);
  const Buffer<Slot> used =
    Selection(partition_, rows.size(), IsUsedRow{ partition_.address(rows) }).list();
  Buffer<Row> taken = partition_.allocate<Row>(used.size());
  launch(partition_, used.size(),
    Gather<Row, Slot>{
      partition_.address(rows), partition_.address(used), partition_.address(taken) });
  mergeSort(partition_, taken, ByLabel{ voxels_.background });
  rows_.emplace(taken.size(), partition_.onHost() ? Pages::Ordinary : Pages::Locked);
  partition_.readInto(rows_->data(), taken);
}

void Slab::send(const LabelSurface& surface)
{
  // The rows would otherwise queue behind the surface, and the host could not work on them
  // meanwhile.
  fetchRows();
  downloads_.send();
  // The points need neither of these, and take their room.
  faces_ = {};
  firsts_[2] = {};
  const Array points = surface.points.slice(3 * firstVertex_, 3 * vertexCount());
  downloads_.open(points.bytes(), 1);
  launch(partition_, firstWordOf(end_ - begin_),
    PlaceVertices{ net_, addressOfFirst(shifts_), placementOf(image_.image), firstWordOf(begin_),
      { downloads_.stage(points), points.type == ScalarType::Float64 } });
  downloads_.send();
}

} // namespace halvix::labels
