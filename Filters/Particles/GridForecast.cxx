// SPDX-License-Identifier: BSD-3-Clause
#include "GridForecast.h"

#include "../Common/Grids.h"
#include "../Common/Leaves.h"
#include "Schema.h"

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cfloat>

namespace halvix::filters
{
namespace
{

/// Whether the units may put the density beyond the range of float. It errs towards yes.
bool mayExceedFloat(const GridParameters& parameters, const ParticleOutline& particles)
{
  const Box box = parameters.domain.box.value_or(particles.bounds);
  double longest = 0;
  int dimensions = 0;
  for (int axis = 0; axis < 3; ++axis)
  {
    longest = std::max(longest, box.high[axis] - box.low[axis]);
    dimensions += box.high[axis] > box.low[axis] ? 1 : 0;
  }
  dimensions = parameters.domain.box || particles.flatAxis() ? dimensions : 3;
  const auto samples = static_cast<double>(
    *std::max_element(parameters.dimensions.begin(), parameters.dimensions.end()));
  const auto peakFor = [&](double automatic)
  {
    return particles.largestMass /
      std::pow(parameters.radius > 0 ? parameters.radius : automatic, dimensions);
  };
  return longest > 0 && particles.largestMass > 0 &&
    (peakFor(2 * longest / samples) > 1e31 || peakFor(2 * longest) < 1e-32);
}

} // namespace

ParticleOutline::ParticleOutline(
  vtkDataObject* input, const std::optional<ArrayChoice>& mass, bool withBounds)
{
  for (vtkDataObject* const leaf : leavesOf(input))
  {
    auto* const dataset = vtkDataSet::SafeDownCast(leaf);
    if (!dataset || !gridErrorOf(*leaf).empty() || dataset->GetNumberOfPoints() == 0)
    {
      continue;
    }
    ParticleOutline own;
    own.count = dataset->GetNumberOfPoints();
    own.doublePositions = hasDoublePositions(*dataset);
    auto* const masses =
      vtkDataArray::SafeDownCast(mass ? mass->on(false).findIn(*leaf).array : nullptr);
    // ParaView has yet to compute an array such as "V_Magnitude", perhaps in double.
    own.doubleMass = mass && (!masses || floatingVtkTypeFor(masses->GetDataType()) == VTK_DOUBLE);
    own.largestMass = masses ? 0 : 1;
    for (Index point = 0; masses && point < masses->GetNumberOfTuples();
         point += own.count / KiB + 1)
    {
      const double size = std::abs(masses->GetComponent(point, 0));
      own.largestMass = std::isfinite(size) ? std::max(own.largestMass, size) : own.largestMass;
    }
    for (int axis = 0; withBounds && axis < 3; ++axis)
    {
      own.bounds.low[axis] = dataset->GetBounds()[std::ptrdiff_t{ 2 } * axis];
      own.bounds.high[axis] = dataset->GetBounds()[2 * axis + 1];
    }
    merge(own);
  }
}

void ParticleOutline::merge(const ParticleOutline& other)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    bounds.low[axis] = std::min(bounds.low[axis], other.bounds.low[axis]);
    bounds.high[axis] = std::max(bounds.high[axis], other.bounds.high[axis]);
  }
  count += other.count;
  largestMass = std::max(largestMass, other.largestMass);
  doublePositions = doublePositions || other.doublePositions;
  doubleMass = doubleMass || other.doubleMass;
}

std::optional<int> ParticleOutline::flatAxis() const
{
  const Box box = flattened(bounds, doublePositions ? DBL_EPSILON : FLT_EPSILON);
  std::vector<int> flat;
  for (int axis = 0; axis < 3; ++axis)
  {
    if (box.low[axis] == box.high[axis])
    {
      flat.push_back(axis);
    }
  }
  return flat.size() == 1 ? std::optional(flat[0]) : std::nullopt;
}

void announceGrid(const GridParameters& parameters, const ParticleOutline& particles,
  vtkInformation& outputInformation)
{
  const std::optional<Box>& box = parameters.domain.box;
  Extent whole;
  std::array<double, 3> origin{};
  std::array<double, 3> spacing{ 1, 1, 1 };
  for (int axis = 0; axis < 3; ++axis)
  {
    const bool isFlat = box ? box->low[axis] == box->high[axis] : particles.flatAxis() == axis;
    whole.size[axis] = isFlat ? 1 : std::max<Index>(1, parameters.dimensions[axis]);
    if (box)
    {
      std::tie(origin[axis], spacing[axis]) =
        originAndSpacing(box->low[axis], box->high[axis], whole.size[axis]);
    }
  }
  const bool isDouble =
    particles.doublePositions || particles.doubleMass || mayExceedFloat(parameters, particles);
  outputInformation.Set(
    vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), toVtkExtent(whole).data(), 6);
  outputInformation.Set(vtkDataObject::ORIGIN(), origin.data(), 3);
  outputInformation.Set(vtkDataObject::SPACING(), spacing.data(), 3);
  outputInformation.Remove(vtkDataObject::DIRECTION());
  outputInformation.Remove(vtkDataObject::POINT_DATA_VECTOR());
  outputInformation.Remove(vtkDataObject::CELL_DATA_VECTOR());
  vtkDataObject::SetActiveAttributeInfo(&outputInformation, vtkDataObject::FIELD_ASSOCIATION_POINTS,
    vtkDataSetAttributes::SCALARS, densityName, isDouble ? VTK_DOUBLE : VTK_FLOAT, 1, -1);
}

} // namespace halvix::filters
