// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Unstructured/PointSums.h"

#include "halvix/Device/DownloadQueue.h"
#include "halvix/Primitives/HostLists.h"
#include "halvix/Unstructured/SumKernels.h"

namespace halvix::unstructured
{
namespace
{

DerivedOutput outputOf(const DerivedArrays& arrays, int components)
{
  DerivedOutput output{ {}, false, components };
  for (std::size_t index = 0; index < arrays.size(); ++index)
  {
    output.arrays[index] = arrays[index].size > 0 ? arrays[index].memory.get() : nullptr;
    output.isDouble |= arrays[index].size > 0 && arrays[index].type == ScalarType::Float64;
  }
  return output;
}

/// One piece's part of the sum at a shared point.
struct SharedSum
{
  /// The point's number, and the first of three components.
  std::array<Index, 2> key;

  PointSum sum;
  Local mesh;
  Local point;
};

/// Stores the means at the chunk's own points, and returns the sums at those that are shared.
template <class Term>
std::vector<SharedSum> sumInChunk(Chunk& chunk, const Term& term, const SharedPoints& shared,
  const DerivedArrays& arrays, Index tuples)
{
  Partition& partition = *chunk.partition;
  const Submesh& submesh = chunk.submesh;
  const mesh::ListsView links = chunk.links();
  const int components = term.values.components;
  const Local first = submesh.own.count > 0 ? submesh.pointInWhole(submesh.own.first) : 0;
  emitInRounds(partition, arrays, components, tuples, first, submesh.own.count,
    [&](Index done, Index count, const DerivedOutput& output) {
      launch(partition, count, SumAtPoints<Term>{ term, links, submesh.own.first + done, output });
    });

  const std::vector<Local>& all = shared.of(chunk.mesh);
  const auto begin = std::lower_bound(all.begin(), all.end(), first);
  const Index count = std::lower_bound(begin, all.end(), first + submesh.own.count) - begin;
  const Index groups = divideUp(components, 3);
  const Buffer<Local> listed =
    partition.tabulate(count, [&](Index at) { return begin[at] - first + submesh.own.first; });
  const Buffer<PointSum> sums = partition.allocate<PointSum>(count * groups);
  launch(partition, count,
    SumAtPoints<Term>{ term, links, 0, {}, partition.address(listed), partition.address(sums) });
  const std::vector<PointSum> found = partition.read(sums);
  return tabulated(sums.size(),
    [&](Index at)
    {
      const Local point = begin[at / groups];
      return SharedSum{ { shared.numberOf(chunk.mesh, point), 3 * (at % groups) }, found[at],
        chunk.mesh, point };
    });
}

/// Gives each shared point the mean over the cells of all pieces.
template <class Term>
void storeTotals(
  const Collectives& ranks, std::vector<SharedSum> sums, const std::vector<DerivedOutput>& outputs)
{
  mergeByKey(ranks, sums,
    [](const std::vector<SharedSum*>& alike)
    {
      PointSum total;
      for (const SharedSum* const one : alike)
      {
        total.add(one->sum.total, one->sum.weight);
      }
      std::for_each(alike.begin(), alike.end(), [&](SharedSum* one) { one->sum = total; });
    });
  for (const SharedSum& one : sums)
  {
    // Ghost cells stand in for a piece that is not there.
    if (one.sum.weight > 0)
    {
      Term::store(outputs[one.mesh], one.point, static_cast<int>(one.key[1]), one.sum);
    }
  }
}

void differentiateCells(
  Chunk& chunk, const CellGradient& gradient, const DerivedArrays& arrays, Index tuples)
{
  const Submesh& submesh = chunk.submesh;
  const Index cells = chunk.view().cells.count;
  DerivedArrays own = arrays;
  for (Array& array : own)
  {
    if (!submesh.isWhole())
    {
      array = { nullptr, array.type, array.size / tuples * cells };
      allocateArrays({ &array });
    }
  }
  emitInRounds(*chunk.partition, own, gradient.values.components, cells, 0, cells,
    [&](Index done, Index count, const DerivedOutput& output) {
      launch(*chunk.partition, count, DifferentiateCells{ gradient, done, output });
    });
  forEachOnHost(submesh.isWhole() ? 0 : cells,
    [&](Index cell)
    {
      for (std::size_t index = 0; index < own.size() && submesh.ownsCell(cell); ++index)
      {
        const Index bytes = own[index].bytes() / cells;
        std::copy_n(own[index].as<std::byte>() + cell * bytes, bytes,
          arrays[index].as<std::byte>() + submesh.cellInWhole(cell) * bytes);
      }
    });
}

/// The median over a few points, which a stray one far away does not move.
double typicalCoordinateOf(const MeshView& view)
{
  const Index count = std::min<Index>(view.pointCount, 63);
  std::vector<double> sizes = tabulated(count,
    [&](Index at)
    {
      const Vector position = view.positions[at * view.pointCount / count];
      return isFinite(position) ? std::max({ fabs(position.x), fabs(position.y), fabs(position.z) })
                                : 0;
    });
  std::sort(sizes.begin(), sizes.end());
  return sizes.empty() ? 0 : sizes[count / 2];
}

/// A cell without points is in no chunk of a mesh that is cut.
void zeroCellsWithoutPoints(const MeshView& view, const DerivedOutput& output)
{
  forEachOnHost(view.cells.count,
    [&](Index cell)
    {
      for (int first = 0; first < output.components && view.pointsOf(cell).size == 0; first += 3)
      {
        output.store(cell, first, {});
      }
    });
}

} // namespace

void emitInRounds(Partition& partition, const DerivedArrays& arrays, int components, Index tuples,
  Index first, Index count,
  const std::function<void(Index, Index, const DerivedOutput&)>& launchRound)
{
  const Index round = std::clamp<Index>(divideUp(count, 8), 4 * KiB, 2 * MiB);
  Index tupleBytes = 0;
  for (const Array& array : arrays)
  {
    tupleBytes += array.bytes() / std::max<Index>(tuples, 1);
  }
  DownloadQueue downloads(partition, 3 * round * tupleBytes);
  for (Index done = 0; done < count; done += round)
  {
    const Index size = std::min(round, count - done);
    downloads.open(size * tupleBytes, static_cast<Index>(arrays.size()));
    DerivedOutput output = outputOf(arrays, components);
    for (std::size_t index = 0; index < arrays.size(); ++index)
    {
      const Index width = arrays[index].size / tuples;
      output.arrays[index] = width > 0
        ? downloads.stage(arrays[index].slice((first + done) * width, size * width))
        : nullptr;
    }
    launchRound(done, size, output);
    downloads.send();
  }
  downloads.finish();
}

std::vector<Samples> samplesAtPoints(Team& team, MeshSet& meshes, const SharedPoints& shared,
  const std::vector<MeshField>& fields, bool takesAllDimensions)
{
  std::vector<Samples> samples;
  std::vector<DerivedArrays> means(fields.size());
  std::vector<Array*> arrays;
  for (const MeshField& field : fields)
  {
    team.progress().advance();
    if (field.onCells)
    {
      arrays.push_back(means[samples.size()].data());
      *arrays.back() = { nullptr, floatingTypeFor(field.values.type),
        field.mesh.pointCount() * field.components };
    }
    samples.emplace_back(field.values, field.components, field.onCells, field.missingValue,
      field.onCells ? Flags{} : field.hiddenPoints);
  }
  if (!team.ranks().any(!arrays.empty()))
  {
    return samples;
  }
  allocateArrays(arrays, team.outputPages());
  const auto sums = meshes.map(team, 0.2,
    [&](Chunk& chunk)
    {
      const int mesh = chunk.mesh;
      return samples[mesh].onCells
        ? sumInChunk(chunk,
            CellValue{ chunk.view(), chunk.viewOf(samples[mesh]), takesAllDimensions }, shared,
            means[mesh], meshes[mesh].view.pointCount)
        : std::vector<SharedSum>();
    });
  if (shared.exist)
  {
    storeTotals<CellValue>(team.ranks(), joined(sums),
      tabulated(fields.size(),
        [&](std::size_t mesh) { return outputOf(means[mesh], fields[mesh].components); }));
  }
  for (std::size_t mesh = 0; mesh < fields.size(); ++mesh)
  {
    if (fields[mesh].onCells)
    {
      samples[mesh] =
        Samples(means[mesh][0], fields[mesh].components, false, fields[mesh].hiddenPoints);
    }
  }
  return samples;
}

void differentiate(Team& team, MeshSet& meshes, const SharedPoints& shared,
  const std::vector<Samples>& samples, const std::vector<DerivedArrays>& arrays,
  const std::vector<bool>& atCells, double progress)
{
  const auto sums = meshes.map(team, progress,
    [&](Chunk& chunk)
    {
      const MeshView& whole = meshes[chunk.mesh].view;
      const CellGradient gradient{ chunk.view(), chunk.viewOf(samples[chunk.mesh]),
        1e-14 * typicalCoordinateOf(whole) };
      if (atCells[chunk.mesh])
      {
        differentiateCells(chunk, gradient, arrays[chunk.mesh], whole.cells.count);
        return std::vector<SharedSum>();
      }
      return sumInChunk(chunk, gradient, shared, arrays[chunk.mesh], whole.pointCount);
    });
  const auto outputs = tabulated(samples.size(),
    [&](std::size_t mesh) { return outputOf(arrays[mesh], samples[mesh].components); });
  for (std::size_t mesh = 0; mesh < samples.size(); ++mesh)
  {
    if (atCells[mesh] && meshes.isCut())
    {
      zeroCellsWithoutPoints(meshes[mesh].view, outputs[mesh]);
    }
  }
  if (shared.exist)
  {
    storeTotals<CellGradient>(team.ranks(), joined(sums), outputs);
  }
}

} // namespace halvix::unstructured
