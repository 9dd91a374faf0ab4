// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/ParticlesToGrid.h"

#include "halvix/Core/Choices.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Particles/Grid/Steps.h"
#include "halvix/Primitives/Lists.h"
#include "halvix/Runtime/Executor.h"

#include <cfloat>

namespace halvix
{
namespace
{

using namespace particles;

void validate(const GridParameters& parameters, const ParticleLayout& layout)
{
  const auto [first, second, third] = parameters.dimensions;
  if (std::min({ first, second, third }) < 1 ||
    static_cast<double>(first) * static_cast<double>(second) * static_cast<double>(third) >
      mostSamples)
  {
    throw BadInput(text("Dimensions is ", first, ", ", second, ", ", third,
      ". Give at least 1 for each axis, and no more samples than memory holds."));
  }
  particles::validate(parameters.domain, layout);
  validateWidth("Radius", parameters.radius);
  validateWidth("Spacing", parameters.spacing);
  requireChoice("Weighting", parameters.weighting, { "Mass", "Volume" });
  for (const std::optional<int>& property : { parameters.mass, parameters.valid, parameters.radii })
  {
    if (property)
    {
      requireScalar(layout, *property);
    }
  }
  for (const int property : parameters.averaged)
  {
    requireProperty(layout, property);
  }
}

/// Sums are made in the type of the positions, so those are widened if any output is double.
ParticleLayout workingLayout(ParticleLayout layout)
{
  for (const ParticleProperty& property : layout.properties)
  {
    if (floatingTypeFor(property.type) == ScalarType::Float64)
    {
      layout.positionType = ScalarType::Float64;
    }
  }
  return layout;
}

/// The rates are those of docs/performance.md, rounded. Without a box the radius is a guess.
Workload workloadOf(const ParticleLayout& layout, Index particles, const GridParameters& parameters)
{
  const PeriodicCell space(parameters.domain.box.value_or(Box{}), {}, layout.dimensions);
  double samples = 1;
  double samplesInReach = 1;
  for (int axis = 0; axis < layout.dimensions; ++axis)
  {
    const double side = sideOf(space.box, axis);
    const double along =
      static_cast<double>(parameters.domain.box ? gridAxisOf(parameters, space.box, axis).samples
                                                : parameters.dimensions[axis]);
    const double automatic = 4 / std::min(along, std::cbrt(static_cast<double>(particles) + 1));
    const double share =
      side > 0 && parameters.radius > 0 ? 2 * parameters.radius / side : automatic;
    samples *= along;
    samplesInReach *= along * std::min(share, 1.0);
  }
  const auto count = static_cast<double>(particles);
  const auto bytes = static_cast<double>(bytesOfAll(columnsOf(layout)));
  const double tests = count * samplesInReach + 20 * samples;
  return { { (tests * 5e-9 + count * 150e-9) / hostThreads(),
             1.5e-3 + tests * 4e-12 + count * 0.4e-9 + samples * bytes / 100e9,
             count * bytes / 45e9 },
    *std::max_element(parameters.dimensions.begin(), parameters.dimensions.end()), 0,
    2.5 * count * bytes };
}

std::vector<Array*> arraysOf(GridResult& result)
{
  std::vector<Array*> arrays{ &result.density, &result.reached };
  for (Array& average : result.averages)
  {
    arrays.push_back(&average);
  }
  return arrays;
}

/// `peak` is the density at the centre of the heaviest particle.
void allocateOutput(const ParticleLayout& layout, const GridParameters& parameters, double peak,
  Team& team, GridResult& result)
{
  const Index samples = result.extent.samples();
  const bool wideMass = parameters.mass &&
    floatingTypeFor(layout.properties[*parameters.mass].type) == ScalarType::Float64;
  const bool exceedsFloat = peak > 1e32 || (peak > 0 && peak < 1e-32);
  result.density = { nullptr,
    wideMass || exceedsFloat || parameters.doubleDensity ? ScalarType::Float64
                                                         : layout.positionType,
    samples };
  result.reached = { nullptr, ScalarType::Int8, samples };
  for (const int number : parameters.averaged)
  {
    const ParticleProperty& property = layout.properties[number];
    result.averages.push_back(
      { nullptr, floatingTypeFor(property.type), samples * property.components });
  }
  team.allocateOutput(arraysOf(result));
}

/// Gives each subdomain a copy of every image of every particle that reaches its slab.
Cloud sendToSlabs(const Wrapped& wrapped, const Lattice& lattice, std::optional<int> radii,
  const std::vector<Extent>& slabs)
{
  const Cloud& cloud = wrapped.cloud;
  const std::vector<Box> bounds = mapped(slabs,
    [&](const Extent& slab) { return slab.empty() ? emptyBounds() : lattice.boundsOf(slab); });
  Images images =
    findImages(cloud, wrapped.space, BoxTree(cloud.subdomains().ranks().concatenate(bounds)),
      { radii ? "The largest radius" : "Radius", lattice.searchRadiusFor(lattice.lists[0].radius),
        radii ? &cloud.columns[columnOf(*radii)] : nullptr, lattice.lists[0].radius },
      nullptr);
  CommunicationPlan plan(cloud.blocks(), std::move(images.labels));

  const std::vector<Index> zeros(slabs.size());
  Cloud arrived(cloud.blocks(), cloud.properties(), { cloud.blocks(), plan.arrivals(), zeros });
  arrived.shear = cloud.shear;
  plan.address(zeros, arrived.slots(), std::vector(slabs.size(), true));
  images.findSlots(cloud);
  for (std::size_t index = 0; index < cloud.columns.size(); ++index)
  {
    Transfer transfer(plan, cloud.columns[index].itemBytes());
    images.send(cloud, cloud.columns[index], transfer, arrived.columns[index].values);
    transfer.finish();
  }
  return arrived;
}

std::shared_ptr<Wrapped> uploadAndWrap(Team& team, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, const ParticleDomain& domain)
{
  const PeriodicCell space = cellOf(domain, layout.dimensions);
  team.beginPhase("upload");
  Cloud cloud = upload(Blocks(team, team.size()), layout, domain, sources, 0.1);
  const std::optional<std::string> warning = warningOfPeriodicBox(cloud, space);
  const PositionStats stats = positionStatsOf(cloud, space);
  const ValueSurveys surveys = tabulated(static_cast<int>(layout.properties.size()),
    [&](int property) { return cloud.reduce<ValueSurvey>(cloud.columns[columnOf(property)]); });
  return std::make_shared<Wrapped>(Wrapped{ space, std::move(cloud), stats, surveys, warning, {} });
}

/// The radius of the particles that have none of their own.
double commonRadiusOf(const GridParameters& parameters, const Wrapped& wrapped, const Box& box)
{
  const double even = gridRadiusOf(parameters, box, wrapped.stats.finite);
  if (parameters.radius > 0 || parameters.weighting != GridParameters::Weighting::Volume)
  {
    return even;
  }
  // A fluid fills only a part of its bounds, so the mean spacing in those would swell it.
  const double nearest = withReal(wrapped.cloud.positionType(),
    [&](auto zero)
    {
      return medianDistanceToNearest(Sorted<decltype(zero)>(
        wrapped.cloud, wrapped.space, { true, true, true }, wrapped.stats.finite));
    });
  const double ofSamples = gridRadiusOf(parameters, box, std::numeric_limits<Index>::max());
  return std::min(even, std::max(ofSamples, 2.5 * nearest));
}

/// The largest radius of any particle.
double largestRadiusOf(const GridParameters& parameters, const Wrapped& wrapped, double common,
  std::vector<std::string>& warnings)
{
  if (!parameters.radii)
  {
    return common;
  }
  const ValueSurvey& radii = wrapped.surveys[*parameters.radii][0];
  if (radii.largest > 1e3 * longestSideOf(wrapped.stats.bounds) &&
    radii.largest > 1e6 * radii.leastPositive)
  {
    throw BadInput(text("RadiusArray holds ", radii.largest,
      ", which dwarfs the particles' bounds and "
      "other radii. If it stands for no data, remove those particles with Threshold, or make it "
      "NaN."));
  }
  const Index unusable = radii.notFinite + radii.negative + radii.zero;
  if (unusable > 0)
  {
    warnings.push_back(text("RadiusArray is not a positive length for ", unusable,
      " of the particles, which got the radius ", common, ". To choose that one, set Radius."));
  }
  return std::max(radii.largest, unusable > 0 ? common : 0);
}

GridResult drive(Team& team, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, GridParameters parameters, bool keepsInput)
{
  const ParticleLayout working = workingLayout(layout);
  const PeriodicCell space = cellOf(parameters.domain, layout.dimensions);
  parameters.domain.tilt = space.tilt;
  std::shared_ptr<Wrapped> kept = team.reuseOrBuild<Wrapped>(
    [&](const Wrapped& old)
    {
      return old.space.extendedBox() == space.extendedBox() && old.space.tilt == space.tilt &&
        (space.tilt == Point{} || old.space.box == space.box) && old.cloud.holds(working);
    },
    [&] { return uploadAndWrap(team, working, sources, parameters.domain); });

  GridResult result;
  result.notFinite = kept->stats.notFinite;
  if (kept->stats.finite == 0)
  {
    allocateOutput(layout, parameters, 0, team, result);
    return result;
  }
  const auto masses = [&]
  { return parameters.mass ? kept->surveys[*parameters.mass][0] : ValueSurvey{ 1 }; };
  PositionStats stats = kept->stats;
  stats.bounds =
    flattened(stats.bounds, layout.positionType == ScalarType::Float32 ? FLT_EPSILON : DBL_EPSILON);
  const double common =
    commonRadiusOf(parameters, *kept, parameters.domain.box ? space.box : stats.bounds);
  Lattice lattice = latticeFor(parameters, space, stats, working.positionType,
    largestRadiusOf(parameters, *kept, common, result.warnings),
    masses().negative == 0 && !parameters.radii && !parameters.conserveMass);
  placeGrid(parameters, lattice.box, result);
  result.extent =
    parameters.piece ? overlap(parameters.piece(lattice.whole), lattice.whole) : lattice.whole;
  result.radius = lattice.radius;
  addWarnings(*kept, lattice, parameters, result);
  const GridParameters given = parameters;
  if (needsWeighing(parameters))
  {
    team.beginPhase("weigh");
    // That changes the particles.
    team.forgetAll();
    parameters = weigh(*kept, lattice, parameters, common);
  }
  allocateOutput(layout, given, masses().largest * lattice.normalisation, team, result);
  const ValueSurveys surveys = kept->surveys;

  team.beginPhase("send");
  const std::vector<Extent> slabs = slabsOf(result.extent, team.size());
  Cloud arrived = sendToSlabs(*kept, lattice, parameters.radii, slabs);
  if (!keepsInput)
  {
    kept.reset();
    team.forgetAll();
  }
  team.progress().advance(0.1);
  team.beginPhase("sum");
  team.forEach(
    [&](Partition& partition)
    {
      sumSlab(arrived, partition.index(), slabs[partition.index()], lattice, parameters, surveys,
        result, 0.8 / team.size());
    });
  team.deliver(arraysOf(result));
  return result;
}

} // namespace

Box flattened(Box box, double epsilon, double radius)
{
  const double longest = sideOf(box, longestAxisOf(box));
  // Only in double: in float, a real cloud far from the origin may be this small.
  const bool isSpot = epsilon < 1e-10 && longest < 16 * epsilon * magnitudeOf(box);
  for (int axis = 0; axis < 3; ++axis)
  {
    // Doubles often carry a float's error, or a rotation's, which scales with the longest side.
    const double rounding = 4 *
      std::max(std::numeric_limits<float>::epsilon() * longest, epsilon * std::abs(box.low[axis]));
    if (const double side = sideOf(box, axis); side > 0 &&
        (isSpot ||
          side < std::min({ rounding, longest / 1000, radius > 0 ? radius / 100 : infinity })))
    {
      box.low[axis] = box.high[axis] = box.low[axis] + side / 2;
    }
  }
  return box;
}

GridResult ParticlesToGrid::run(const Execution& execution, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, const GridParameters& parameters)
{
  particles::validate(layout, sources);
  validate(parameters, layout);
  GridResult result;
  result.report = executor().run(execution,
    withInputs(workloadOf(layout, countOf(sources), parameters), sources),
    [&](Team& team) { result = drive(team, layout, sources, parameters, execution.keepsInput()); });
  return result;
}

} // namespace halvix
