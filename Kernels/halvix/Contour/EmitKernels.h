// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Crossings.h"
#include "halvix/Contour/Field.h"
#include "halvix/Mesh/Views.h"

/// The kernels that write one chunk of a surface. Their cost scales with the size of the surface.
namespace halvix::contour
{

/// What is needed to compute the index of any vertex in one word: its crossed edges, and the index
/// of its first vertex. Vertices are ordered by sample, and then by axis.
struct alignas(16) EdgeWord
{
  Word edges[3];
  Index firstVertex;
};

/// A survey's results for one chunk. The arrays start at the chunk's first group.
struct ChunkGroups
{
  Index firstGroup;
  const std::uint32_t* activeWords;
  const Counts* before;

  /// The same as before[0].
  Counts base;
};

/// For each group: lists its vertices and primitives, so that later kernels have a thread for each.
struct ListGroups
{
  Crossings crossings;
  ChunkGroups chunk;

  /// Groups from this one on belong to the next chunk. Their vertices are numbered but not listed,
  /// since this chunk's cells refer to them.
  Index ownGroups;

  EdgeWord* edgeWords;
  Index* edges;

  /// Each entry is a cell's first sample << primitiveBits, plus the edges of one primitive.
  Word* primitives;

  HALVIX_PORTABLE void operator()(Index group) const
  {
    Counts before = chunk.before[group];
    for (Word active = chunk.activeWords[group]; active != 0; active &= active - 1)
    {
      const Index first = firstSampleOf(group, lowestBit(active));
      before = list(group, first, crossings.at(first), before);
    }
  }

  [[nodiscard]] HALVIX_PORTABLE Index firstSampleOf(Index group, int word) const
  {
    return (chunk.firstGroup + group) * groupSamples + Index{ word } * wordSamples;
  }

  /// Lists one word, and returns the counts before the next. Primitives of groups from `ownGroups`
  /// on are not counted.
  HALVIX_PORTABLE Counts list(
    Index group, Index first, const WordCrossings& found, const Counts& before) const
  {
    const Counts at = before - chunk.base;
    edgeWords[at.words] = { { found.edges[0], found.edges[1], found.edges[2] }, before.vertices };
    if (group >= ownGroups)
    {
      return before + Counts{ 1, found.vertices(), 0 };
    }
    Index* edge = edges + at.vertices;
    for (Word rest = found.edges[0] | found.edges[1] | found.edges[2]; rest != 0; rest &= rest - 1)
    {
      const int bit = lowestBit(rest);
      for (int axes = found.axesOf(bit); axes != 0; axes &= axes - 1)
      {
        *edge++ = edgeKey(first + bit, lowestBit(axes));
      }
    }
    Index primitive = at.primitives;
    for (Word rest = found.cells; rest != 0; rest &= rest - 1)
    {
      const int bit = lowestBit(rest);
      Case entry = crossings.cases[found.caseOf(bit)];
      for (int left = primitiveCount(entry); left > 0; --left, entry >>= primitiveBits)
      {
        primitives[primitive++] =
          static_cast<Word>(first + bit) << primitiveBits | (entry & primitiveMask);
      }
    }
    return before + Counts{ 1, found.vertices(), primitive - at.primitives };
  }
};

/// For each vertex: its position and, if requested, its weight, gradient and normal.
template <class T>
struct PlaceVertices
{
  Field<T> field;
  Level<T> level;
  const Index* edges;
  mesh::Triples points;
  mesh::Triples normals;
  mesh::Triples gradients;
  double* weights;
  bool insideOut;
  bool avoidSamples;

  HALVIX_PORTABLE void operator()(Index vertex) const
  {
    const Site from = field.lattice.siteOf(edges[vertex] >> 2);
    const Site to = field.lattice.moved(from, static_cast<int>(edges[vertex] & 3), 1);
    const T atFrom = field.at(from.sample);
    const T atTo = field.at(to.sample);
    double weight = level.weightBetween(atFrom, atTo);
    if (avoidSamples)
    {
      weight = awayFromEnds(weight,
        fractionThatFloatsResolve(field.geometry.position(from), field.geometry.position(to)),
        points.isDouble);
    }
    points.set(vertex, field.geometry.between(from, to, weight));
    if (weights)
    {
      weights[vertex] = weight;
    }
    if (!normals.data && !gradients.data)
    {
      return;
    }
    Vector gradient = field.gradientAt(from) * (1 - weight) + field.gradientAt(to) * weight;
    if (gradients.data)
    {
      gradients.set(vertex, gradient);
    }
    if (normals.data)
    {
      if (!normalise(gradient))
      {
        // The gradient has no direction, so use the edge, pointing towards its greater value.
        gradient =
          (field.geometry.position(to) - field.geometry.position(from)) * (atTo > atFrom ? 1 : -1);
        gradient = normalise(gradient) ? gradient : Vector{ 0, 0, 1 };
      }
      normals.set(vertex, gradient * (insideOut ? 1 : -1));
    }
  }
};

/// For each primitive: the indices of its vertices.
struct Connect
{
  Lattice lattice;
  ChunkGroups chunk;
  const EdgeWord* edgeWords;
  const Word* primitives;

  /// Added to a vertex index of the survey to give its index in the output surface.
  Index vertexShift;

  bool mirrored;
  mesh::Indices connectivity;
  Index* cellSources;

  HALVIX_PORTABLE void operator()(Index primitive) const
  {
    const Word entry = primitives[primitive];
    const auto cell = static_cast<Index>(entry >> primitiveBits);
    const int corners = lattice.dimensions();
    for (int corner = 0; corner < 3 && corner < corners; ++corner)
    {
      const int edge = static_cast<int>(entry >> 4 * corner & 15);
      const Index vertex =
        vertexOn(cell + lattice.cornerOffset(firstCornerOfEdge(edge)), axisOfEdge(edge));
      connectivity.set(primitive * corners + (mirrored ? corners - 1 - corner : corner), vertex);
    }
    if (cellSources)
    {
      cellSources[primitive] = lattice.cellsBefore(cell);
    }
  }

  [[nodiscard]] HALVIX_PORTABLE Index vertexOn(Index sample, int axis) const
  {
    const auto position = static_cast<Word>(sample);
    const Index group = static_cast<Index>(position / groupSamples) - chunk.firstGroup;
    const Word wordsBefore = (Word{ 1 } << position / wordSamples % groupWords) - 1;
    const EdgeWord word = edgeWords[chunk.before[group].words - chunk.base.words +
      countBits(chunk.activeWords[group] & wordsBefore)];
    // The sample's own edges along earlier axes come before this one too.
    const Word bit = Word{ 1 } << position % wordSamples;
    return vertexShift + word.firstVertex +
      countBits(word.edges[0] & ((bit << ((axis + 1) >> 1)) - 1)) +
      countBits(word.edges[1] & ((bit << (axis >> 1)) - 1)) + countBits(word.edges[2] & (bit - 1));
  }
};

} // namespace halvix::contour
