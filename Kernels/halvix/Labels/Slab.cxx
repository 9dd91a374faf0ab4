// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Labels/Steps.h"

#include "halvix/Core/Errors.h"
#include "halvix/Primitives/Selection.h"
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
  , kept_(partition_.copyOf(parameters.labels))
  , isFractional_(partition_.allocateZeros<Local>(1))
{
  net_ = { input.cells, image.owned, nullptr, nullptr, nullptr, nullptr };
  const Index count = net_.rows().samples();
  words_ = partition_.allocate<NetWord>(count);
  for (Buffer<Index>& firsts : firsts_)
  {
    firsts = partition_.allocateZeros<Index>(count + 1);
  }
  net_ = { input.cells, image.owned, partition_.address(words_), partition_.address(firsts_[0]),
    partition_.address(firsts_[1]), partition_.address(firsts_[2]) };
  voxels_ = { input.voxels, partition_.address<std::byte>(input.arrays[0]), image.image.labels.type,
    input.arrays[0].stride,
    { partition_.address<std::uint8_t>(input.arrays[1]), image.image.hidden.mask },
    partition_.address(kept_), kept_.size(), parameters.background,
    partition_.address(isFractional_) };
  const auto findFaces = [&](auto bits) {
    launch(partition_, count, FindFaces<decltype(bits)>{ voxels_, net_ });
  };
  switch (sizeOf(voxels_.type))
  {
    case 1:
      findFaces(std::uint8_t{});
      break;
    case 2:
      findFaces(std::uint16_t{});
      break;
    case 4:
      findFaces(std::uint32_t{});
      break;
    default:
      findFaces(std::uint64_t{});
  }
  launch(partition_, count, CountNet{ net_ });
  for (const Buffer<Index>& firsts : firsts_)
  {
    exclusiveSum(partition_, firsts);
  }
  if (partition_.readLast(isFractional_) != 0)
  {
    throw BadInput("The labels hold a value that is no whole number. Choose an array of labels, or "
                   "use Halvix Contour for a measured field.");
  }
  begin_ = countsBefore(input.own.first[2]);
  end_ = countsBefore(input.own.end(2));
}

Slab::Counts Slab::countsBefore(Index plane) const
{
  const Index word = net_.rows().numberOf({ 0, net_.cells.first[1], plane });
  std::array<Index, 3> counts{};
  for (int kind = 0; kind < 3; ++kind)
  {
    partition_.copyToHost(
      Stream::Compute, &counts[kind], partition_.address(firsts_[kind]) + word, bytesOf<Index>);
    partition_.finish(Stream::Compute);
  }
  return { counts[0], counts[1], counts[2] };
}

void Slab::smooth(const std::vector<double>& coefficients, double progress)
{
  const Counts all = countsBefore(net_.cells.end(2));
  if (all.nodes > std::numeric_limits<Local>::max())
  {
    throw BadInput(text("The surfaces have ", all.nodes, " points in one partition, which takes ",
      std::numeric_limits<Local>::max(), ". Raise Partitions."));
  }
  nodeBits_ = partition_.allocate<Index>(all.nodes);
  quadCodes_ = partition_.allocate<Index>(all.quads);
  launch(partition_, words_.size(),
    ListNet{ net_, partition_.address(nodeBits_), partition_.address(quadCodes_) });
  shifts_ = partition_.allocateZeros<Shift>(all.nodes);
  if (coefficients.empty())
  {
    return;
  }
  const Buffer<Node> nodes = partition_.allocate<Node>(all.nodes);
  Buffer<Shift> older = partition_.allocateZeros<Shift>(all.nodes);
  launch(partition_, all.nodes,
    ConnectNodes{ net_, partition_.address(nodeBits_), partition_.address(nodes) });
  for (auto term = coefficients.size(); term-- > 0;)
  {
    launch(partition_, all.nodes,
      SmoothNodes{ partition_.address(nodes), partition_.address(shifts_),
        partition_.address(older), static_cast<float>(coefficients[term]), term == 0 });
    std::swap(shifts_, older);
    partition_.run().progress->advance(progress / static_cast<double>(coefficients.size()));
  }
}

Quads Slab::ownQuads() const
{
  return { voxels_, net_, partition_.address(quadCodes_) + begin_.quads,
    partition_.address(shifts_), placementOf(image_.image) };
}

void Slab::send(
  const LabelSurface& surface, Index firstVertex, Index firstQuad, DownloadQueue& downloads) const
{
  const Array points = surface.points.slice(3 * firstVertex, 3 * vertexCount());
  const Array connectivity = surface.connectivity.slice(6 * firstQuad, 6 * quadCount());
  const Array sides = surface.boundaryLabels.slice(4 * firstQuad, 4 * quadCount());
  const Quads quads = ownQuads();
  downloads.open(points.bytes(), 1);
  launch(partition_, end_.nodes - begin_.nodes,
    PlaceVertices{ net_, partition_.address(nodeBits_), quads.shifts, quads.placement, begin_.nodes,
      begin_.vertices, { downloads.stage(points), points.type == ScalarType::Float64 } });
  downloads.send();
  downloads.open(connectivity.bytes() + sides.bytes(), 2);
  launch(partition_, quadCount(),
    EmitQuads{ quads, volumeOf(quads.placement, unitOf(quads.placement)) < 0,
      firstVertex - begin_.vertices,
      { downloads.stage(connectivity), connectivity.type == ScalarType::Int64 },
      { downloads.stage(sides), sides.type == ScalarType::Int64 } });
  downloads.send();
}

std::vector<Row> Slab::measure(double unit) const
{
  for (Index capacity = Index{ 1 } << std::min(19, highestBit(quadCount() + 1) + 3);; capacity *= 8)
  {
    const Buffer<Row> rows = partition_.allocateZeros<Row>(capacity);
    const Buffer<Local> isFull = partition_.allocateZeros<Local>(1);
    launch(partition_, divideUp(quadCount(), SumQuads::chunkSize),
      SumQuads{ ownQuads(), quadCount(), image_.whole.first[0], 1 / unit, partition_.address(rows),
        capacity, partition_.address(isFull) });
    if (partition_.readLast(isFull) == 0)
    {
      const Buffer<Slot> used =
        Selection(partition_, capacity, IsUsedRow{ partition_.address(rows) }).list();
      const Buffer<Row> taken = partition_.allocate<Row>(used.size());
      launch(partition_, used.size(),
        TakeRows{ partition_.address(rows), partition_.address(used), partition_.address(taken) });
      return partition_.read(taken);
    }
  }
}

} // namespace halvix::labels
