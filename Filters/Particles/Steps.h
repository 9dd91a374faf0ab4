// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/ArrayChoice.h"
#include "../Common/Arrays.h"
#include "../Common/Update.h"
#include "Schema.h"

#include "halvix/Core/Extent.h"
#include "halvix/Particles/ParticlesToGrid.h"

#include <vtkPolyData.h>

/// Conversions between VTK's datasets and particles, for all particle filters.
namespace halvix::filters
{

/// Which cell, if any, belongs to each point of a dataset.
class ParticleVertices
{
public:
  /// No point has a cell.
  ParticleVertices() = default;

  /// A point's cell is the first one-point cell on it. Throws BadInput for a point id out of range.
  explicit ParticleVertices(vtkDataSet& dataset);

  explicit operator bool() const { return isIdentity_ || !cells_.empty(); }

  /// Rearranges cell data to have a tuple for each point, which is zero for a point without a cell.
  [[nodiscard]] vtkSmartPointer<vtkAbstractArray> onPoints(vtkAbstractArray& array) const;

private:
  /// Whether cell i holds point i, for every point. `cells_` is then empty.
  bool isIdentity_ = false;

  std::vector<Index> cells_;
  Index cellCount_ = 0;
};

/// The points past `owned` are ghosts.
struct PointBlock
{
  vtkSmartPointer<vtkDataArray> positions;
  Index owned;
};

/// Makes a vtkPolyData for each block, with a vertex cell for each point and ghost flags on both.
std::vector<vtkSmartPointer<vtkPolyData>> verticesAt(const std::vector<PointBlock>& blocks);

/// The properties of a block in a result, and the dataset that is to get them.
struct ResultBlock
{
  const std::vector<HostArray>& properties;
  Index owned;
  vtkDataSet& output;
};

/// This rank's datasets as one list of particles, and the way back from properties to VTK's arrays.
///
/// Strings and variants have no fixed size, so they do not travel with their particles. A particle
/// carries its *origin* (source rank and point), from which its new rank then fetches the values.
class ParticleInput
{
public:
  /// All ranks call this. With `withCells`, arrays on one-point cells are carried with the points.
  ParticleInput(vtkHalvixUpdate& update, bool withCells);

  [[nodiscard]] std::size_t size() const { return leaves_.size(); }
  [[nodiscard]] vtkDataSet& dataset(std::size_t leaf) const { return *leaves_[leaf].dataset; }

  /// The properties are the schema's arrays of numbers and then, if it has any of text, the
  /// origins. The views last as long as this object.
  [[nodiscard]] std::vector<ParticleProperty> properties() const;
  std::vector<ArrayView> viewsOf(std::size_t leaf);

  /// The layout has properties(). The sources skip the input's ghost and hidden points.
  [[nodiscard]] ParticleLayout layout() const;
  std::vector<ParticleSource> sources();

  /// Adds each of the schema's arrays to each block's output. Ghosts get the text of only those
  /// arrays that are `onGhosts`. All ranks call this.
  void addArrays(const std::vector<ResultBlock>& blocks, const std::vector<bool>& onGhosts) const;

  Schema schema;

private:
  struct Leaf
  {
    vtkDataSet* dataset;

    /// The number of points in the leaves before this one.
    Index firstPoint;

    ParticleVertices vertices;
  };

  /// A leaf's array with a tuple for each point, or null if it has none.
  [[nodiscard]] vtkSmartPointer<vtkAbstractArray> arrayOf(
    std::size_t leaf, const ArraySpec& spec) const;

  /// The text at the origins that each rank has asked for.
  [[nodiscard]] std::vector<std::vector<char>> textAt(
    const ArraySpec& spec, const std::vector<std::vector<Index>>& asked) const;

  /// Adds one array of text, which the ranks of the particles' origins supply.
  void addText(const ArraySpec& spec, const std::vector<ResultBlock>& blocks, bool onGhosts) const;

  Flags ghostsOf(const Leaf& leaf);

  const vtkHalvixUpdate& update_;

  /// The whole extent, if the input is a structured dataset of which the ranks hold pieces.
  std::optional<Extent> whole_;

  std::vector<Leaf> leaves_;
  Held held_;
};

/// Returns the index in the schema of the array that `property` chooses, or -1 if there are no
/// particles. Collective, because a rank without data must learn the index from another.
Index findScalars(vtkHalvixUpdate& update, const ParticleInput& input, const ArrayChoice& choice,
  const char* property);

/// Adds a warning that `count` particles had a position that is not finite, unless `count` is 0.
void warnOfNotFinite(Index count, std::vector<std::string>& warnings);

constexpr const char* densityName = "Density";

inline std::array<double, 9> directionMatrixOf(const GridResult& grid)
{
  const auto [x, y, z] = grid.directions;
  return { x[0], y[0], z[0], x[1], y[1], z[1], x[2], y[2], z[2] };
}

/// Implements vtkHalvixParticlesToGrid.
class Gridder
{
public:
  void run(vtkHalvixUpdate& update, GridParameters parameters,
    const std::optional<ArrayChoice>& mass, const std::optional<ArrayChoice>& radii,
    const ArrayNames& arrays);

private:
  ParticlesToGrid kernels_;

  /// The arrays averaged last time, so that a time step with no particles can output the same ones.
  std::vector<ArraySpec> lastAverages_;

  /// Warnings of likely no-data values, such as -9999, cached until the input changes.
  std::vector<std::string> warningsOfMarkers_;
};

} // namespace halvix::filters
