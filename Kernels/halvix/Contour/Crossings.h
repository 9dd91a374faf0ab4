// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Cases.h"
#include "halvix/Contour/Lattice.h"

namespace halvix::contour
{

struct Counts
{
  /// The number of active words: those that produce a vertex or a primitive.
  Index words = 0;
  Index vertices = 0;
  Index primitives = 0;
};

HALVIX_PORTABLE Counts operator+(const Counts& a, const Counts& b)
{
  return { a.words + b.words, a.vertices + b.vertices, a.primitives + b.primitives };
}

HALVIX_PORTABLE Counts operator-(const Counts& a, const Counts& b)
{
  return { a.words - b.words, a.vertices - b.vertices, a.primitives - b.primitives };
}

/// Which of the edges and cells that start at one word's samples the surface crosses.
struct WordCrossings
{
  Word corners[8] = {};
  Word edges[3] = {};
  Word cells = 0;

  [[nodiscard]] HALVIX_PORTABLE int caseOf(int bit) const
  {
    int pattern = 0;
    for (int corner = 0; corner < 8; ++corner)
    {
      pattern |= bitOf(corners[corner], bit) << corner;
    }
    return pattern;
  }

  /// A bit for each axis along which the sample's edge is crossed.
  [[nodiscard]] HALVIX_PORTABLE int axesOf(int bit) const
  {
    return bitOf(edges[0], bit) | bitOf(edges[1], bit) << 1 | bitOf(edges[2], bit) << 2;
  }

  [[nodiscard]] HALVIX_PORTABLE int vertices() const
  {
    return countBits(edges[0]) + countBits(edges[1]) + countBits(edges[2]);
  }
};

/// Finds the surface from one bit a sample, 64 samples at a time.
struct Crossings
{
  Lattice lattice;
  BitPlane inside;

  /// The cells that may produce output (see MarkLiveCells). If its `words` is null, all cells may.
  BitPlane liveCells;

  const Case* cases = nullptr;

  /// A quick test that rules out most words. It is false if the words that hold the cells' corners
  /// are all inside or all outside.
  [[nodiscard]] HALVIX_PORTABLE bool mayCross(Index firstSample, int word) const
  {
    Word any = 0;
    Word all = allBits;
    for (int corner = 0; corner < 8; corner += 2)
    {
      const Word* row = inside.wordOf(firstSample + lattice.cornerOffset(corner)) + word;
      any |= row[0] | row[1];
      all &= row[0] & row[1];
    }
    return (any != 0) & (all != allBits);
  }

  [[nodiscard]] HALVIX_PORTABLE WordCrossings at(Index first) const
  {
    WordCrossings crossings;
    Word any = 0;
    Word all = allBits;
    for (int corner = 0; corner < 8; ++corner)
    {
      crossings.corners[corner] = inside.from(first + lattice.cornerOffset(corner));
      any |= crossings.corners[corner];
      all &= crossings.corners[corner];
    }
    crossings.cells = any & ~all & (liveCells.words ? *liveCells.wordOf(first) : allBits);
    for (int axis = 0; axis < 3; ++axis)
    {
      const Word exists =
        liveCells.words ? besideLiveCell(first, axis) : lattice.haveNext(first, axis);
      crossings.edges[axis] = (crossings.corners[0] ^ crossings.corners[1 << axis]) & exists;
      crossings.cells &= exists;
    }
    return crossings;
  }

  [[nodiscard]] HALVIX_PORTABLE Counts count(const WordCrossings& crossings) const
  {
    const int vertices = crossings.vertices();
    int primitives = 0;
    for (Word cells = crossings.cells; cells != 0; cells &= cells - 1)
    {
      primitives += primitiveCount(cases[crossings.caseOf(lowestBit(cells))]);
    }
    return { vertices + primitives > 0 ? 1 : 0, vertices, primitives };
  }

private:
  /// A mask of the edges along `axis` that touch a live cell. No bounds check is needed: a step
  /// back from a border lands on the last sample of a row or plane, which starts no cell.
  [[nodiscard]] HALVIX_PORTABLE Word besideLiveCell(Index first, int axis) const
  {
    const Index one = lattice.stride[(axis + 1) % 3];
    const Index other = lattice.stride[(axis + 2) % 3];
    return liveCells.from(first) | liveCells.from(first - one) | liveCells.from(first - other) |
      liveCells.from(first - one - other);
  }
};

} // namespace halvix::contour
