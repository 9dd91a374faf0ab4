// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Meshes/KernelList.h"
#include "halvix/Contour/Meshes/Steps.h"
#include "halvix/Core/Errors.h"
#include "halvix/Primitives/Gather.h"
#include "halvix/Primitives/RadixSort.h"

namespace halvix::mesh_contour
{
namespace
{

/// Calls `function` with a zero of the narrowest type of the kernels' that holds `type` exactly.
template <class Function>
void withFieldType(ScalarType type, const Function& function)
{
  if (type == ScalarType::Int64 || type == ScalarType::UInt64)
  {
    type == ScalarType::Int64 ? function(std::int64_t{}) : function(std::uint64_t{});
  }
  else
  {
    withReal(floatingTypeFor(type), function);
  }
}

Array allocateOn(Partition& partition, ScalarType type, Index size)
{
  return { partition.share(partition.allocate<std::byte>(size * sizeOf(type))), type, size,
    { partition.gpu() } };
}

/// The edges at the corners of the primitives. See CornerLists.
struct Corners
{
  Buffer<Slot> below;
  Buffer<Slot> above;
  Buffer<Slot> keys;
  Buffer<Slot> order;
};

struct Loops
{
  Buffer<Index> starts;
  Buffer<Crossing> ends;
  Buffer<Local> order;

  [[nodiscard]] LoopsView viewOn(const Partition& partition) const
  {
    return { partition.address(starts), partition.address(ends), partition.address(order) };
  }
};

Loops findLoops(Partition& partition, const MeshView& mesh, const std::uint8_t* sides,
  const Buffer<Slot>& crossed)
{
  Loops loops{ partition.allocateZeros<Index>(crossed.size() + 1), {}, {} };
  launch(partition, crossed.size(),
    FindLoops{ mesh, sides, partition.address(crossed), loops.viewOn(partition) });
  exclusiveSum(partition, loops.starts);
  const Index ends = 2 * partition.readLast(loops.starts);
  loops.ends = partition.allocate<Crossing>(ends);
  loops.order = partition.allocate<Local>(ends);
  const Buffer<Local> partners = partition.allocate<Local>(ends);
  launch(partition, partners ? crossed.size() : 0,
    FindLoops{ mesh, sides, partition.address(crossed), loops.viewOn(partition),
      partition.address(partners) });
  return loops;
}

Corners listCorners(Chunk& chunk, const Buffer<std::uint8_t>& sideBuffer,
  const Buffer<contour::Case>& tables, const ContourParameters& parameters, Array& sources)
{
  Partition& partition = *chunk.partition;
  const MeshView& mesh = chunk.view();
  const std::uint8_t* const sides = partition.address(sideBuffer);
  const Buffer<Slot> crossed =
    Selection(partition, mesh.cells.count, IsCrossed{ mesh, sides }).list();
  if (!crossed)
  {
    return {};
  }
  const Loops loops = mesh.faceStream.data ? findLoops(partition, mesh, sides, crossed) : Loops{};
  const Buffer<Index> starts = partition.allocateZeros<Index>(crossed.size() + 1);
  ListPrimitives kernel{ mesh, sides, partition.address(crossed), partition.address(tables),
    loops.viewOn(partition), parameters.insideOut, partition.address(starts) };
  launch(partition, crossed.size(), kernel);
  exclusiveSum(partition, starts);
  const Index primitives = partition.readLast(starts);
  const Index count = primitives * mesh.dimension;
  requireLocalIndices(count);
  Corners corners{ partition.allocate<Slot>(count), partition.allocate<Slot>(count),
    partition.allocate<Slot>(count), partition.allocate<Slot>(count) };
  sources = allocateOn(partition, ScalarType::Int32, parameters.cellSources ? primitives : 0);
  kernel.corners = { partition.address(corners.below), partition.address(corners.above),
    partition.address(corners.keys), partition.address(corners.order), sources.as<Local>() };
  launch(partition, count > 0 ? crossed.size() : 0, kernel);
  return corners;
}

/// Fills the fragment's edges and corners, and returns the corners at each vertex.
mesh::Lists weld(Partition& partition, Corners corners, Index points, Fragment& fragment)
{
  const Index count = corners.order.size();
  sortPairs(partition, corners.keys, corners.order, bitsFor(points));
  launch(partition, count,
    Gather<Slot, Slot>{ partition.address(corners.below), partition.address(corners.order),
      partition.address(corners.keys) });
  corners.below = {};
  sortPairs(partition, corners.keys, corners.order, bitsFor(points));

  const Slot* const below = partition.address(corners.keys);
  const Slot* const above = partition.address(corners.above);
  Buffer<Slot> starts = Selection(
    partition, count + 1, StartsVertex{ partition.address(corners.order), below, above, count })
                          .list();
  mesh::Lists lists{ std::move(starts).as<Local>(), std::move(corners.order).as<Local>() };
  const Index vertices = lists.starts.size() - 1;
  fragment.edges = allocateOn(partition, ScalarType::Int32, 2 * vertices);
  fragment.corners = allocateOn(partition, ScalarType::Int32, count);
  launch(partition, vertices,
    NumberVertices{ lists.viewOn(partition), below, above, fragment.edges.as<Crossing>(),
      fragment.corners.as<Local>() });
  return lists;
}

template <class T>
void placeVertices(Chunk& chunk, const T* values, double isovalue,
  const mesh::Lists& cornersOfVertices, const ContourParameters& parameters, Fragment& fragment)
{
  Partition& partition = *chunk.partition;
  const MeshView& mesh = chunk.view();
  const Index vertices = fragment.edges.size / 2;
  const Crossing* const edges = fragment.edges.as<Crossing>();
  const bool hasNormals = parameters.normals && mesh.dimension == 3;
  fragment.points = allocateOn(partition, fragment.points.type, 3 * vertices);
  fragment.weights =
    allocateOn(partition, ScalarType::Float64, parameters.vertexSources ? vertices : 0);
  const Buffer<Vector> exact = partition.allocate<Vector>(hasNormals ? vertices : 0);
  const Buffer<Local> isTooSmall = partition.allocateZeros<Local>(parameters.avoidSamples ? 1 : 0);
  launch(partition, vertices,
    PlaceOnEdges<T>{ mesh.positions, values, contour::Level<T>(isovalue), edges,
      { fragment.points.memory.get(), fragment.points.type == ScalarType::Float64 },
      fragment.weights.as<double>(), partition.address(exact), partition.address(isTooSmall) });
  if (hasNormals)
  {
    const Buffer<Vector> sums =
      mesh::sumNormals(partition, { fragment.corners.as<Local>(), nullptr, nullptr },
        fragment.corners.size / 3, cornersOfVertices, { partition.address(exact), true });
    fragment.normals = allocateOn(partition, ScalarType::Float32, 3 * vertices);
    launch(partition, vertices,
      ScaleNormals{ mesh.positions, edges, partition.address(sums), parameters.insideOut,
        { fragment.normals.memory.get() } });
  }
  fragment.hasTinyCells = isTooSmall && partition.readLast(isTooSmall) != 0;
}

} // namespace

void requireLocalIndices(Index corners)
{
  if (corners >= std::numeric_limits<Local>::max())
  {
    throw BadInput(text("The surface of one mesh would have ", corners,
      " corners, and may have fewer than 2^31. Use fewer isovalues, or more ranks."));
  }
}

ScalarType pointTypeOf(const MeshView& mesh, const ContourParameters& parameters)
{
  const bool isDouble = parameters.precision == Precision::Automatic
    ? mesh.positions.isDouble
    : parameters.precision == Precision::Double;
  return realType(isDouble);
}

Fragment extract(Chunk& chunk, const Samples& samples, double isovalue,
  const ContourParameters& parameters, const Buffer<contour::Case>& tables)
{
  Partition& partition = *chunk.partition;
  const MeshView& mesh = chunk.view();
  Fragment fragment{ &partition, { nullptr, pointTypeOf(mesh, parameters) } };
  withFieldType(samples.values.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      const auto* const values = static_cast<const T*>(chunk.valuesOf(samples, scalarTypeOf<T>()));
      const Buffer<std::uint8_t> sides = partition.allocate<std::uint8_t>(mesh.pointCount);
      launch(partition, sides.size(),
        FindSides<T>{ values, contour::Level<T>(isovalue), partition.address(sides),
          chunk.hasFinitePositions() ? mesh::Triples{} : mesh.positions });
      if (Corners corners = listCorners(chunk, sides, tables, parameters, fragment.sources);
          corners.order)
      {
        const mesh::Lists cornersOfVertices =
          weld(partition, std::move(corners), mesh.pointCount, fragment);
        placeVertices(chunk, values, isovalue, cornersOfVertices, parameters, fragment);
      }
    });
  if (!parameters.vertexSources)
  {
    fragment.edges = { nullptr, ScalarType::Int32 };
  }
  return fragment;
}

} // namespace halvix::mesh_contour
