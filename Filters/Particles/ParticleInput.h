// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/Arrays.h"
#include "../Common/Update.h"
#include "Schema.h"
#include "Vertices.h"

#include "halvix/Core/Extent.h"

namespace halvix::filters
{

/// This rank's datasets as one list of particles.
class ParticleInput
{
public:
  /// All ranks call this. With `withCells`, arrays on one-point cells are carried with the points.
  ParticleInput(vtkHalvixUpdate& update, bool withCells);

  [[nodiscard]] std::size_t size() const { return leaves_.size(); }
  [[nodiscard]] vtkDataSet& dataset(std::size_t leaf) const { return *leaves_[leaf].dataset; }

  /// A leaf's array with a tuple for each point, or null if it has none.
  [[nodiscard]] vtkSmartPointer<vtkAbstractArray> arrayOf(
    std::size_t leaf, const ArraySpec& spec) const;

  /// The properties are the schema's arrays of numbers and then, if it has any of text, the origins
  /// that fetchText() needs. The views last as long as this object.
  [[nodiscard]] std::vector<ParticleProperty> properties() const;
  std::vector<ArrayView> viewsOf(std::size_t leaf);

  /// The layout has properties(). The sources skip the input's ghost and hidden points.
  [[nodiscard]] ParticleLayout layout() const;
  std::vector<ParticleSource> sources();

  Schema schema;

private:
  struct Leaf
  {
    vtkDataSet* dataset;

    /// The number of points in the leaves before this one.
    Index firstPoint;

    VertexCells vertices;
  };

  Flags ghostsOf(const Leaf& leaf);

  int rank_;

  /// The whole extent, if the input is a structured dataset of which the ranks hold pieces.
  std::optional<Extent> whole_;

  std::vector<Leaf> leaves_;
  Held held_;
};

/// Adds a warning that `count` particles had a position that is not finite, unless `count` is 0.
void warnOfNotFinite(Index count, std::vector<std::string>& warnings);

} // namespace halvix::filters
