// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Steps.h"

namespace halvix::filters
{

/// The particles of a filter that gives its input new point arrays. All ranks make the same calls.
class ParticlesInPlace
{
public:
  /// `mass` chooses the one array that the algorithm gets.
  ParticlesInPlace(vtkHalvixUpdate& update, const std::optional<ArrayChoice>& mass);

  /// That array's property, if there are particles.
  std::optional<int> property;

  template <class Algorithm, class Parameters>
  auto run(Algorithm& algorithm, Parameters parameters, double radius)
  {
    if (std::optional<Box>& box = parameters.domain.box)
    {
      // ParaView fills Box with the particles' bounds, rounding and all.
      box = flattened(*box, 0, radius);
    }
    sources_ = input_.sources();
    auto result = algorithm.run(update_.execution, input_.layout(), sources_, parameters);
    update_.report = result.report;
    update_.warnOnFirstRank(result.warnings);
    return result;
  }

  struct Named
  {
    const char* name;
    Array values;
  };

  /// The first array becomes the active scalars. With `keptIds`, only the points whose id is not
  /// negative stay, as vertices.
  void fillOutput(std::vector<Named> arrays, std::pair<const char*, double> length,
    const Array* keptIds = nullptr) const;

private:
  /// Calls `visit(dataset, first, skipped)` for the datasets whose cells join points.
  template <class Visit>
  void forEachMesh(const Visit& visit) const;

  /// The numbers and positions of the meshes' duplicate points.
  [[nodiscard]] std::vector<std::pair<Index, Point>> findCopies() const;

  /// Pieces of a mesh share points, of which one copy is the particle. This gives the other copies
  /// its values, so that a contour has no seam.
  void fillCopies(std::vector<Named>& arrays) const;

  vtkHalvixUpdate& update_;
  ParticleInput input_;
  std::vector<ParticleSource> sources_;
};

} // namespace halvix::filters
