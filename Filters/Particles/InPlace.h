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
  auto run(Algorithm& algorithm, Parameters parameters)
  {
    if (std::optional<Box>& box = parameters.domain.box)
    {
      // ParaView fills Box with the particles' bounds, rounding and all.
      box = flattened(*box, 0);
    }
    auto result = algorithm.run(update_.execution, input_.layout(), input_.sources(), parameters);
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
  void fillOutput(const std::vector<Named>& arrays, std::pair<const char*, double> length,
    const Array* keptIds = nullptr) const;

private:
  vtkHalvixUpdate& update_;
  ParticleInput input_;
};

} // namespace halvix::filters
