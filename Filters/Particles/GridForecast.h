#pragma once

#include "../Common/ArrayChoice.h"
#include "../Common/Ranks.h"

#include "halvix/Particles/ParticlesToGrid.h"

class vtkInformation;

namespace halvix::filters
{

constexpr const char* densityName = "Density";

/// What the settings and the present input tell of a grid that is yet to be made. VTK's imaging
/// filters and writers go by that, whatever arrives.
class GridForecast
{
public:
  /// Ranks must announce the same extent, so the particles' bounds count only if `ranks` is given,
  /// and then all of them call this.
  GridForecast(const GridParameters& parameters, const std::optional<ArrayChoice>& mass,
    vtkDataObject* input, Ranks* ranks);

  void announce(vtkInformation& outputInformation) const;

  bool hasDoubleDensity = false;

private:
  GridParameters parameters_;
  std::array<bool, 3> flat_{};
};

} // namespace halvix::filters
