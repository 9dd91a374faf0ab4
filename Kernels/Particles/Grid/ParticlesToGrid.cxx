#include "halvix/Particles/ParticlesToGrid.h"

#include "halvix/Particles/Boxes/Decomposition.h"
#include "halvix/Particles/Ghosts/PeriodicImages.h"
#include "halvix/Particles/Grid/Slab.h"
#include "halvix/Particles/Upload.h"
#include "halvix/Particles/Validation.h"
#include "halvix/Runtime/Executor.h"
#include "halvix/Runtime/Parallel.h"

namespace halvix
{
namespace
{

using namespace particles;

constexpr double mostSamples = 1e15;

/// The wrapped particles, which is what is kept.
struct Wrapped
{
  Space space;
  Cloud cloud;
  Census census;
};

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
  if (parameters.mass)
  {
    requireScalar(layout, *parameters.mass);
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

/// The rates are those of docs/performance.md, rounded. Without a box the reach is a guess.
Workload workloadOf(const ParticleLayout& layout, Index particles, const GridParameters& parameters)
{
  const Space space(parameters.domain.box.value_or(Box{}), {}, layout.dimensions);
  double samples = 1;
  double samplesInReach = 1;
  for (int axis = 0; axis < layout.dimensions; ++axis)
  {
    const double side = sideOf(space.box, axis);
    const double along =
      parameters.domain.box && side == 0 ? 1 : static_cast<double>(parameters.dimensions[axis]);
    const double automatic = 4 / std::min(along, std::cbrt(static_cast<double>(particles) + 1));
    const double share =
      side > 0 && parameters.radius > 0 ? 2 * parameters.radius / side : automatic;
    samples *= along;
    samplesInReach *= along * std::min(share, 1.0);
  }
  const auto count = static_cast<double>(particles);
  const auto bytes = static_cast<double>(bytesOfAll(columnsOf(layout)));
  const double tests = count * samplesInReach + 20 * samples;
  return { { (tests * 25e-9 + count * 150e-9) / hostThreads(),
             1.5e-3 + tests * 4e-12 + count * 0.4e-9 + samples * bytes / 100e9,
             count * bytes / 45e9 },
    *std::max_element(parameters.dimensions.begin(), parameters.dimensions.end()) };
}

void allocateOutput(
  const ParticleLayout& layout, const GridParameters& parameters, Pages pages, GridResult& result)
{
  const Index samples = result.extent.samples();
  const bool wideMass = parameters.mass &&
    floatingTypeFor(layout.properties[*parameters.mass].type) == ScalarType::Float64;
  result.density = { nullptr, wideMass ? ScalarType::Float64 : layout.positionType, samples };
  result.reached = { nullptr, ScalarType::Int8, samples };
  for (const int number : parameters.averaged)
  {
    const ParticleProperty& property = layout.properties[number];
    result.averages.push_back(
      { nullptr, floatingTypeFor(property.type), samples * property.components });
  }
  std::vector<HostArray*> arrays{ &result.density, &result.reached };
  for (HostArray& average : result.averages)
  {
    arrays.push_back(&average);
  }
  allocateArrays(arrays, pages);
}

/// Gives each shard a copy of every image of every particle that reaches its slab.
Cloud sendToSlabs(const Wrapped& wrapped, const Lattice& lattice, const std::vector<Slab>& slabs)
{
  const Cloud& cloud = wrapped.cloud;
  std::vector<Box> bounds;
  bounds.reserve(slabs.size());
  for (const Slab& slab : slabs)
  {
    bounds.push_back(slab.samples.empty() ? Box{ everywhere.high, everywhere.low }
                                          : lattice.boundsOf(slab.samples));
  }
  Images images = findImages(cloud, wrapped.space,
    BoxTree(cloud.shards().peers().concatenate(bounds)), { "Radius", lattice.reach }, nullptr);
  Shipment shipment(cloud.blocks(), std::move(images.labels));

  const std::vector<Index> zeros(slabs.size());
  Cloud arrived(cloud.blocks(), cloud.properties(), { cloud.blocks(), shipment.arrivals(), zeros });
  shipment.address(zeros, arrived.slots(), std::vector(slabs.size(), true));
  images.findSlots(cloud);
  for (std::size_t index = 0; index < cloud.columns.size(); ++index)
  {
    Transfer transfer(shipment, cloud.columns[index].itemBytes());
    images.pack(cloud, cloud.columns[index], transfer, arrived.columns[index].values);
    transfer.send(arrived.columns[index].values);
    transfer.finish();
  }
  return arrived;
}

GridResult drive(Team& team, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, const GridParameters& parameters, bool keepsInput)
{
  const ParticleLayout working = workingLayout(layout);
  const Space space(
    parameters.domain.box.value_or(Box{}), parameters.domain.periodic, layout.dimensions);
  auto& kept = team.kept<std::unique_ptr<Wrapped>>();
  if (!team.peers().all(kept && kept->space.reach() == space.reach() && kept->cloud.holds(working)))
  {
    const Phase phase(team.progress(), "upload");
    kept.reset();
    team.noteInputRead();
    Cloud cloud = upload(Blocks(team, team.size()), working, sources, 0.1);
    const Census census = takeCensus(cloud, space);
    kept = std::make_unique<Wrapped>(Wrapped{ space, std::move(cloud), census });
  }

  GridResult result;
  result.notFinite = kept->census.notFinite;
  if (kept->census.finite == 0)
  {
    allocateOutput(layout, parameters, Pages::Ordinary, result);
    return result;
  }
  const Lattice lattice = latticeFor(parameters, space, kept->census, working.positionType);
  result.whole = lattice.whole;
  result.extent =
    parameters.piece ? overlap(parameters.piece(lattice.whole), lattice.whole) : lattice.whole;
  result.origin = lattice.origin;
  result.spacing = lattice.spacing;
  result.radius = lattice.radius;
  allocateOutput(layout, parameters, team.outputPages(), result);
  team.handOver(result.density);
  for (const HostArray& average : result.averages)
  {
    if (average.size == result.density.size)
    {
      team.handOver(average);
    }
  }

  std::optional<Phase> phase(std::in_place, team.progress(), "send");
  const std::vector<Slab> slabs = slabsOf(result.extent, team.size());
  Cloud arrived = sendToSlabs(*kept, lattice, slabs);
  if (!keepsInput)
  {
    kept.reset();
  }
  team.progress().advance(0.1);
  phase.emplace(team.progress(), "sum");
  team.forEach(
    [&](Partition& partition)
    {
      sumSlab(arrived, partition.index(), slabs[partition.index()], lattice, parameters, result,
        0.8 / team.size());
    });
  return result;
}

} // namespace

GridResult ParticlesToGrid::run(const Execution& execution, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, const GridParameters& parameters)
{
  particles::validate(layout, sources);
  validate(parameters, layout);
  GridResult result;
  Report report = executor().run(execution, workloadOf(layout, countOf(sources), parameters),
    [&](Team& team) { result = drive(team, layout, sources, parameters, execution.keepsInput()); });
  result.report = std::move(report);
  return result;
}

} // namespace halvix
