// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Meshes/Crossings.h"
#include "halvix/Mesh/Normals.h"

// Sorted by their edges, the corners of the primitives form a list for each vertex.
namespace halvix::mesh_contour
{

/// Holds for the first corner of each vertex, and for the end of the last.
struct StartsVertex
{
  const Slot* order;
  const Slot* sortedBelow;
  const Slot* above;
  Index count;

  HALVIX_PORTABLE bool operator()(Index at) const
  {
    return at == 0 || at == count || sortedBelow[at] != sortedBelow[at - 1] ||
      above[order[at]] != above[order[at - 1]];
  }
};

/// For each vertex: notes its edge, and enters it at its corners.
struct NumberVertices
{
  mesh::ListsView corners;
  const Slot* sortedBelow;
  const Slot* above;
  Crossing* edges;
  Local* connectivity;

  HALVIX_PORTABLE void operator()(Index vertex) const
  {
    const mesh::Span<Local> own = corners[vertex];
    edges[vertex] = { static_cast<Local>(sortedBelow[corners.starts[vertex]]),
      static_cast<Local>(above[*own.first]) };
    for (const Local corner : own)
    {
      connectivity[corner] = static_cast<Local>(vertex);
    }
  }
};

/// For each vertex.
template <class T>
struct PlaceOnEdges
{
  mesh::Triples positions;
  const T* values;
  contour::Level<T> level;
  const Crossing* edges;
  mesh::Triples points;

  /// Both are optional. Normals come from the positions before they are rounded.
  double* weights;
  Vector* exactPoints;

  /// Given for AvoidSamples. It is set if floats cannot keep a vertex off its edge's ends.
  Local* isTooSmall;

  HALVIX_PORTABLE void operator()(Index vertex) const
  {
    const Crossing edge = edges[vertex];
    double weight = level.weightBetween(values[edge.below], values[edge.above]);
    if (isTooSmall)
    {
      const double resolved =
        contour::fractionThatFloatsResolve(positions[edge.below], positions[edge.above]);
      weight = contour::awayFromEnds(weight, resolved, points.isDouble);
      if (resolved > contour::greatestMargin)
      {
        atomic::store(isTooSmall, 1);
      }
    }
    const Vector position = positionOn(positions, edge, weight);
    points.set(vertex, position);
    if (weights)
    {
      weights[vertex] = weight;
    }
    if (exactPoints)
    {
      exactPoints[vertex] = position;
    }
  }
};

/// For each vertex: scales the sum of its triangles' normals. If they have no area, it takes the
/// direction of its edge.
struct ScaleNormals
{
  mesh::Triples positions;
  const Crossing* edges;
  const Vector* sums;
  bool insideOut;
  mesh::Triples normals;

  HALVIX_PORTABLE void operator()(Index vertex) const
  {
    Vector normal = mesh::unitOf(sums[vertex]);
    if (mesh::largestOf(normal) == 0)
    {
      normal = mesh::unitOf(
        (positions[edges[vertex].below] - positions[edges[vertex].above]) * (insideOut ? -1 : 1));
    }
    normals.set(vertex, mesh::largestOf(normal) > 0 ? normal : Vector{ 0, 0, 1 });
  }
};

/// For each index: copies it to the output.
struct ShiftIndices
{
  const Local* from;
  Index shift;
  mesh::Indices to;

  HALVIX_PORTABLE void operator()(Index at) const { to.set(at, from[at] + shift); }
};

} // namespace halvix::mesh_contour
